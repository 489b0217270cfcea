//! Samples the posterior in slices, and gives its frames and results.

use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::nonconjugate::{
    HierarchicalGaussianDensity, HierarchicalGaussianModel, MAX_GROUP_COUNT, Parameterization,
};
use bayescope::sampler::{ParameterName, PosteriorConfig};
use bayescope::{Gamma, Gaussian};
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};
use bayescope_scene::{Clock, Dataset, Frame, Message, PanelKind};

use super::fit::{Fit, MAX_LISTED_GROUPS, Summary};
use super::groups::Groups;
use super::panels::{STEP_COUNT, View};
use super::parameters::{PARAMETERIZATION, PRIOR_SD, PRIOR_TAU};
use super::preview::sample_exactly;
use crate::keys;
use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::posterior_run::PosteriorRun;

/// A run with more groups is not repeated, which would take too much memory.
const MAX_RETRIED_GROUP_COUNT: usize = 1000;
const MAX_RETRIED_EVALUATION_COUNT: u64 = 150_000;

enum FitState {
    Running(Box<PosteriorRun>),
    Finished(Result<Fit, Message>),
}

struct HierarchicalAnimation {
    data: Dataset,
    groups: Groups,
    model: HierarchicalGaussianModel,
    state: FitState,
    /// The parameterization that the user chose, unless it is automatic.
    selected: Option<Parameterization>,
    is_default_data: bool,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let (settings, groups) = (input.settings, Groups::from_dataset(input.data));
    if groups.rows.len() > MAX_GROUP_COUNT {
        return Err(Message::numbers("problem.too-many-rows", &[MAX_GROUP_COUNT as f64]));
    }
    let selected = settings.integer(PARAMETERIZATION).checked_sub(1).map(|index| Parameterization::ALL[index]);
    let prior_sd = settings.number(PRIOR_SD);
    let model = HierarchicalGaussianModel {
        prior: Gaussian::new(settings.number(keys::PRIOR_MEAN), (prior_sd * prior_sd).recip())?,
        group_prior: Gamma::new(1.0, settings.number(PRIOR_TAU).recip())?,
        parameterization: selected.unwrap_or(Parameterization::ALL[usize::from(groups.has_strong_data())]),
    };
    let density = Rc::new(HierarchicalGaussianDensity::new(&model, &[&groups.estimates, &groups.errors])?);
    let seed = settings.number(keys::RUN_SEED) as u32;
    let state = if input.is_preview {
        FitState::Finished(Ok(sample_exactly(&model, &groups, seed)))
    } else {
        // The largest of many R-hats exceeds its limit by chance unless the chains are longer.
        let draw_count = if groups.rows.len() > MAX_LISTED_GROUPS { 1200 } else { 500 };
        let mut config = PosteriorConfig { seed, draw_count, ..PosteriorConfig::default() };
        (config.sampler.warmup, config.sampler.max_tree_depth) = (Some(200), 7);
        let can_retry = !is_chosen_funnel(selected, &groups) && groups.rows.len() <= MAX_RETRIED_GROUP_COUNT;
        let max_retried_count = if can_retry { MAX_RETRIED_EVALUATION_COUNT } else { 0 };
        FitState::Running(Box::new(PosteriorRun::new(density, config, max_retried_count)))
    };
    let (data, is_default_data) = (input.data.clone(), settings.is_simulated);
    Ok(Box::new(HierarchicalAnimation { data, groups, model, state, selected, is_default_data }))
}

/// Whether the user chose the centered form for weak data. No option of the sampler repairs that.
fn is_chosen_funnel(selected: Option<Parameterization>, groups: &Groups) -> bool {
    selected == Some(Parameterization::Centered) && !groups.has_strong_data()
}

impl HierarchicalAnimation {
    fn get_fit(&self) -> Result<&Fit, Message> {
        match &self.state {
            FitState::Finished(fit) => fit.as_ref().map_err(Message::clone),
            FitState::Running(_) => Err("problem.mismatch".into()),
        }
    }

    fn add_numbers(&self, frame: &mut Frame, fit: &Fit) {
        let names = self.groups.list_names(&self.data, MAX_LISTED_GROUPS).into_iter();
        let group_labels = names.map(|name| Message::new("readout.group").with_argument(name));
        let labels = ["readout.mu".into(), "readout.tau".into()].into_iter().chain(group_labels);
        for (label, summary) in labels.zip(&fit.summaries) {
            // Monte Carlo error makes further digits meaningless.
            let spread = summary.interval.width().min(1e300);
            frame.add_readout(label, Message::all_rounded("estimate", &list_statistics(summary)[..3], spread));
        }
        let prior = &self.model.prior;
        let numbers = [prior.mean(), prior.standard_deviation(), self.model.group_prior.mean()];
        frame.add_scalar_equation("equation.model", &numbers);
        frame.add_scalar_equation("equation.shrinkage", &[fit.summaries[0].mean, fit.summaries[1].mean]);
    }

    /// The known quantities, from which scripts are written.
    fn list_constants(&self) -> ResultValue {
        ResultValue::Object(Results(vec![
            ("priorMean", ResultValue::Number(self.model.prior.mean())),
            ("priorSd", ResultValue::Number(self.model.prior.standard_deviation())),
            ("priorTauMean", ResultValue::Number(self.model.group_prior.mean())),
            ("parameterization", ResultValue::Tag(Parameterization::NAMES[self.model.parameterization as usize])),
        ]))
    }
}

fn describe_parameter(name: Option<ParameterName>) -> Message {
    Message::literal(match name.map(|name| name.symbol) {
        Some("mu") => "μ",
        Some("tau") => "τ",
        _ => "θ",
    })
}

fn list_statistics(summary: &Summary) -> [f64; 4] {
    [summary.mean, summary.interval.min, summary.interval.max, summary.sd]
}

fn to_result(summary: &Summary) -> ResultValue {
    let fields = ["mean", "low", "high", "sd"].into_iter().zip(list_statistics(summary).map(ResultValue::Number));
    ResultValue::Object(Results(fields.collect()))
}

impl Animation for HierarchicalAnimation {
    fn step_count(&self) -> u32 {
        STEP_COUNT
    }

    fn initial_step(&self) -> u32 {
        STEP_COUNT
    }

    fn playback_speed(&self) -> (f64, f64) {
        (2.0, 25.0)
    }

    fn compute_until(&mut self, _t: f64, clock: Clock, deadline: f64) -> f64 {
        if let FitState::Running(run) = &mut self.state {
            if let Progress::Pending(fraction) = run.compute_until(Deadline { clock, time: deadline }) {
                return fraction;
            }
            self.state = FitState::Finished(Fit::from_run(run));
        }
        1.0
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let fit = self.get_fit()?;
        let view = View { context, data: &self.data, groups: &self.groups, prior: &self.model.prior, fit, t };
        let funnel_kind = if self.selected.is_some() { PanelKind::Main } else { PanelKind::Minor };
        let panels = vec![
            view.create_data_panel(),
            view.create_pooling_panel(),
            view.create_shrinkage_panel(),
            view.create_tau_panel(),
            view.create_funnel_panel(funnel_kind),
        ];
        let status_key = match fit.convergence {
            _ if t == 0.0 => "status.unpooled",
            Some(_) => "status.draws",
            None => "status.preview",
        };
        let draw_count = view.count_shown_draws() * fit.draws[0].len() / fit.chain_length;
        let mut frame =
            Frame { status: Message::numbers(status_key, &[draw_count as f64]), panels, ..Frame::default() };
        self.add_numbers(&mut frame, fit);
        if let Some(convergence) = &fit.convergence {
            let parameter = convergence.warning.and_then(|warning| warning.parameter);
            convergence.add_to_frame(&mut frame, describe_parameter(parameter));
        }
        if let Some(warning) = &mut frame.warning
            && is_chosen_funnel(self.selected, &self.groups)
        {
            // The problem is the first argument, and the remedy the second.
            warning.args.truncate(1);
            *warning = warning.clone().with_argument("remedy.non-centered".into());
        }
        Ok(frame)
    }

    fn results(&mut self, _step: u32) -> Result<Results, Message> {
        let fit = self.get_fit()?;
        let mut fields = vec![
            ("data", ResultValue::from_dataset(&self.data, self.data.row_count())),
            ("constants", self.list_constants()),
            ("mu", to_result(&fit.summaries[0])),
            ("tau", to_result(&fit.summaries[1])),
            ("theta", ResultValue::List(fit.summaries[2..].iter().map(to_result).collect())),
            ("pooledMean", ResultValue::Number(self.groups.compute_pooled_estimate(&self.model.prior, 0.0).0)),
        ];
        fields.extend(fit.convergence.map(|convergence| ("diagnostics", convergence.to_result())));
        Ok(Results(fields))
    }

    fn constrain_point(&self, point: &mut [f64], _row: Option<usize>) {
        // A point at the bottom edge of the panel would have no error, and be left out of the model.
        if point[1] <= 0.0 {
            point[1] = self.groups.errors.iter().copied().reduce(f64::min).unwrap_or(1.0);
        }
    }

    fn row_results(&mut self, _step: u32, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        let thetas = &self.get_fit()?.summaries[2..];
        let create_column = |(statistic, key): (usize, &'static str)| {
            let get_value = |row| {
                self.groups
                    .rows
                    .binary_search(&row)
                    .map_or(f64::NAN, |index| list_statistics(&thetas[index])[statistic])
            };
            ResultColumn { name: key.into(), values: rows.clone().map(get_value).collect() }
        };
        Ok(["column.mean", "column.low", "column.high"].into_iter().enumerate().map(create_column).collect())
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        self.is_default_data.then(|| vec!["axis.estimate".into(), "axis.standard-error".into()])
    }

    fn notes(&self) -> Vec<Message> {
        let (group_count, mut notes) = (self.groups.rows.len(), Vec::new());
        if self.is_default_data {
            notes.push("note.eight-schools".into());
        }
        if group_count < self.data.row_count() {
            notes.push(Message::numbers("note.omitted", &[(self.data.row_count() - group_count) as f64]));
        }
        if group_count > MAX_LISTED_GROUPS {
            notes.push(Message::numbers("note.listed", &[MAX_LISTED_GROUPS as f64, group_count as f64]));
        }
        notes
    }
}
