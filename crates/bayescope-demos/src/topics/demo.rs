//! The run of `lda`, and its frames.

use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::latent::{LdaAlgorithm, LdaInference};
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::iterative::{self, CheckpointedRun, FrameInput, IterativeDemo, Timeline};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, Results};
use bayescope_scene::{Control, Frame, Message, Panel, Style};

use super::documents::Documents;
use super::model::{create_search, read_algorithm, read_model};
use super::parameters::{COUNT_EDITOR, FIRST_DOCUMENT};
use super::snapshot::{Snapshot, Transition};
use super::tracer::TopicTracer;
use super::{charts, numbers, text_panel, topic_panel};
use crate::keys;
use crate::latent::params::{limit_index_slider, read_start};
use crate::latent::{CountChart, create_run, create_timeline, describe_status, draw_elbo_chart, read_elbo_curve};

/// The estimated seconds of an iteration: for each token and topic, and for each entry of the two tables of counts.
const SECONDS_PER_TOKEN_AND_TOPIC: f64 = 2e-9;
const SECONDS_PER_TABLE_ENTRY: f64 = 1e-8;

struct TopicDemo {
    settings: Settings,
    documents: Rc<Documents>,
    inference: LdaInference,
    count_chart: CountChart,
    /// Those of the last frame, by iteration.
    snapshots: Vec<(u32, Rc<Snapshot>)>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    iterative::create_animation(input, |previous: Option<&TopicDemo>| {
        let settings = input.settings;
        let documents = match previous.map(|previous| &previous.documents) {
            Some(documents) if Rc::ptr_eq(&documents.data.columns, &input.data.columns) => documents.clone(),
            _ => Rc::new(Documents::new(input.data, settings)?),
        };
        let model = read_model(settings, &documents)?;
        let inference = LdaInference::new(&model, &documents.corpus, read_algorithm(settings), read_start(settings))?;
        let previous_chart = previous.map(|previous| &previous.count_chart);
        let count_chart = CountChart::open(input, previous_chart, &[keys::ALPHA, keys::BETA], &|| {
            create_search(settings, &documents)
        })?;
        Ok(TopicDemo { settings: settings.clone(), documents, inference, count_chart, snapshots: Vec::new() })
    })
}

impl TopicDemo {
    fn table_size(&self) -> usize {
        (self.documents.corpus.document_count() + self.documents.corpus.vocabulary_size())
            * self.inference.model().topic_count()
    }

    fn is_variational(&self) -> bool {
        self.inference.algorithm() == LdaAlgorithm::Variational
    }

    fn get_snapshot(&mut self, input: &FrameInput<TopicTracer>, iteration: u32) -> Result<Rc<Snapshot>, Message> {
        if let Some((_, snapshot)) = self.snapshots.iter().find(|entry| entry.0 == iteration) {
            return Ok(snapshot.clone());
        }
        let snapshot = Rc::new(Snapshot::new(input.runs[0].checkpoint(iteration)?, self.inference.algorithm()));
        self.snapshots.retain(|entry| entry.0.abs_diff(iteration) == 1);
        self.snapshots.push((iteration, snapshot.clone()));
        Ok(snapshot)
    }

    fn create_transition(&mut self, input: &FrameInput<TopicTracer>) -> Result<Transition, Message> {
        let (iteration, fraction) = (input.position.iteration, input.position.fraction);
        let current = self.get_snapshot(input, iteration)?;
        let previous = if fraction < 1.0 { self.get_snapshot(input, iteration - 1)? } else { current.clone() };
        let first_document =
            self.settings.integer(FIRST_DOCUMENT).min(self.documents.corpus.document_count()).saturating_sub(1);
        // Smoothstep, so that words rest briefly at each rank.
        let fraction = fraction * fraction * (3.0 - 2.0 * fraction);
        Ok(Transition { documents: self.documents.clone(), previous, current, fraction, first_document })
    }

    fn describe_documents(&self, input: &FrameInput<TopicTracer>) -> Message {
        Message::new(if self.documents.corpus.token_count() == 0 {
            "caption.documents.empty"
        } else if input.runs[0].is_preview() {
            "caption.preview"
        } else if self.documents.has_images() {
            "caption.documents.images"
        } else if self.is_variational() {
            "caption.documents.variational"
        } else {
            "caption.documents.collapsed"
        })
    }

    fn draw_objective(&self, input: &FrameInput<TopicTracer>, context: &RenderContext, objective: f64) -> Panel {
        let name = Message::new(if self.is_variational() { "axis.elbo" } else { "axis.log-joint" });
        let curves = vec![(name.clone(), Style::POSTERIOR, read_elbo_curve(&input.runs[0], input.position))];
        let mut panel = draw_elbo_chart(context, &self.settings, input.position, objective, curves);
        if !self.is_variational() {
            (panel.title, panel.caption, panel.y.label) = ("panel.log-joint".into(), "caption.log-joint".into(), name);
        }
        panel
    }
}

impl IterativeDemo for TopicDemo {
    type Tracer = TopicTracer;

    fn create_runs(&self) -> Result<Vec<CheckpointedRun<TopicTracer>>, Message> {
        let tracer =
            TopicTracer { documents: self.documents.clone(), topic_count: self.inference.model().topic_count() };
        // A label takes an eighth of a number.
        let state_size = 2 * self.table_size() + self.documents.corpus.token_count() / 8;
        Ok(vec![create_run(self.inference.clone(), tracer, &self.settings, state_size, self.seconds_per_iteration())])
    }

    fn timeline(&self) -> Timeline {
        create_timeline(&self.settings)
    }

    fn seconds_per_iteration(&self) -> f64 {
        let pair_count = self.documents.corpus.token_count() as f64 * self.inference.model().topic_count() as f64;
        SECONDS_PER_TOKEN_AND_TOPIC * pair_count + SECONDS_PER_TABLE_ENTRY * self.table_size() as f64
    }

    fn create_preview(&self, previous: &Self, _run_index: usize) -> Option<LdaInference> {
        let get_shape =
            |demo: &Self| (demo.table_size(), demo.documents.corpus.vocabulary_size(), demo.inference.algorithm());
        // The sampler resumes only on the same tokens.
        let can_resume = self.is_variational() || Rc::ptr_eq(&self.documents, &previous.documents);
        let has_same_topic_count = self.inference.model().topic_count() == previous.inference.model().topic_count();
        (can_resume && has_same_topic_count && get_shape(self) == get_shape(previous)).then(|| self.inference.clone())
    }

    fn prepare_frame(&mut self, _input: &FrameInput<TopicTracer>) -> Progress<()> {
        self.count_chart.advance()
    }

    fn draw(&mut self, input: &FrameInput<TopicTracer>, context: &RenderContext) -> Result<Frame, Message> {
        let transition = self.create_transition(input)?;
        let mut panels = vec![
            text_panel::draw_documents(context, &transition, self.describe_documents(input)),
            topic_panel::draw_topics(context, &transition),
            charts::draw_proportions(context, &transition),
        ];
        panels.extend(self.settings.is_enabled(COUNT_EDITOR).then(|| charts::draw_counts(context, &transition)));
        panels.extend(self.count_chart.draw(context));
        panels.push(self.draw_objective(input, context, transition.current.state.objective));
        let mut frame = Frame { status: describe_status(input), panels, ..Frame::default() };
        numbers::add_numbers(&mut frame, &transition, self.inference.model(), self.inference.algorithm());
        Ok(frame)
    }

    fn results(&mut self, input: &FrameInput<TopicTracer>) -> Result<Results, Message> {
        let snapshot = self.get_snapshot(input, input.position.iteration)?;
        Ok(numbers::create_results(&self.documents, &snapshot, self.inference.model(), self.inference.algorithm()))
    }

    fn row_results(
        &mut self,
        input: &FrameInput<TopicTracer>,
        rows: Range<usize>,
    ) -> Result<Vec<ResultColumn>, Message> {
        let snapshot = self.get_snapshot(input, input.position.iteration)?;
        Ok(numbers::create_row_results(&self.documents, &snapshot, rows))
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        self.documents.simulated.map(|_| vec!["axis.document".into(), "axis.word".into()])
    }

    fn adjust_controls(&self, controls: &mut Vec<Control>) {
        for control in controls.iter_mut().filter(|control| control.key == FIRST_DOCUMENT.0) {
            limit_index_slider(control, self.documents.corpus.document_count());
        }
    }

    fn constrain_point(&self, point: &mut [f64], _row: Option<usize>) {
        for (value, count) in
            point.iter_mut().zip([self.documents.corpus.document_count(), self.documents.corpus.vocabulary_size()])
        {
            *value = value.min(count.saturating_sub(1) as f64);
        }
    }
}
