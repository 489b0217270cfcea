//! The demo file: the parameters, the data, and a trace plot of the sampled mean.

use bayescope::iterative::Schedule;
use bayescope::{Gamma, Moments, Statistic};
use bayescope_scene::DataKind;
use bayescope_scene::DataSchema;
use bayescope_scene::demo::{Animation, AnimationInput, DataConfig, Demo};
use bayescope_scene::frame::{Frame, Style};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{self, CheckpointedRun, FrameInput, IterativeDemo, RunConfig, Timeline, Tracer};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::SEED;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::random::simulate_columns;

use super::inference::{Draw, GaussianGibbs};

bayescope_scene::parameter_keys! {
    PRIOR_A = "prior-a",
    PRIOR_B = "prior-b",
}

const ITERATION_COUNT: u32 = 4000;

pub static DEMO: Demo = Demo {
    id: "gaussian-gibbs",
    link_code: 127,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(PRIOR_A, Group::Prior, Domain::Shape(0.1, 100.0), &[1.0]).primary(),
        Parameter::new(PRIOR_B, Group::Prior, Domain::Scale, &[1.0]).primary(),
        Parameter::sample_size(&[20.0]),
        Parameter::seed(&[1.0]),
    ],
    presets: &[],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Real),
        builtin_datasets: &[],
        simulate_data: |settings| Ok(simulate_columns(settings, &mut |rng, point| point[0] = rng.normal())),
        scale_prior_to_data: |_, _| (),
        search_prior: None,
        is_sequential: false,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

struct GibbsDemo {
    inference: GaussianGibbs,
    config: RunConfig,
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let (settings, mut data) = (input.settings, Moments::empty(1));
    data.add_rows(&[&input.data.columns[0]], 0..input.data.row_count());
    let inference =
        GaussianGibbs { precision_prior: Gamma::new(settings.number(PRIOR_A), settings.number(PRIOR_B))?, data };
    let config = RunConfig {
        schedule: Schedule::unthinned(ITERATION_COUNT, None),
        seed: settings.number(SEED) as u32,
        precomputed_iterations: 0,
        max_checkpoint_count: 100,
    };
    iterative::create_animation(input, |_| Ok(GibbsDemo { inference, config }))
}

#[derive(Clone)]
struct MeanTracer;

impl Tracer for MeanTracer {
    type Inference = GaussianGibbs;
    type Record = f64;
    type Annotation = ();

    fn record(&mut self, draw: &Draw, _: bool) -> f64 {
        draw.mean
    }
}

impl IterativeDemo for GibbsDemo {
    type Tracer = MeanTracer;

    fn create_runs(&self) -> Result<Vec<CheckpointedRun<MeanTracer>>, Message> {
        Ok(vec![CheckpointedRun::new(self.inference.clone(), MeanTracer, self.config)])
    }

    fn timeline(&self) -> Timeline {
        Timeline { iteration_count: ITERATION_COUNT, steps_per_iteration: 1, playback_speed: (1.0, 30.0) }
    }

    fn draw(&mut self, input: &FrameInput<MeanTracer>, context: &RenderContext) -> Result<Frame, Message> {
        let trace = input.runs[0].trace(input.position.iteration);
        let range = trace.iter().fold(Interval::new(-1.0, 1.0), |range, record| range.including(record.value));
        let y_axis = ("axis.mean".into(), range);
        let mut panel =
            iterative::create_iteration_panel(context, "trace", "panel.trace", y_axis, self.config.schedule);
        panel.add_line(
            trace.iter().flat_map(|record| [record.iteration.into(), record.value]).collect(),
            Style::POSTERIOR,
        );
        Ok(Frame { panels: vec![panel], ..Frame::default() })
    }
}
