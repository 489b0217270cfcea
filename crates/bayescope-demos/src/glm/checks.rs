//! The panels that check the model: replicated data over the real data, and cross-validation.

use bayescope::nonconjugate::Likelihood;
use bayescope::sampler::Loo;
use bayescope_grid::histogram;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{Binning, RenderContext};
use bayescope_scene::{ColorRole, Dataset, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::fit::Outcome;
use super::validation::compute_row_stride;

/// A larger or infinite Pareto k is drawn at this value.
const MAX_DRAWN_PARETO_K: f64 = 2.0;

pub fn create_binning(likelihood: Likelihood, range: Interval, max_bin_count: f64) -> Binning {
    // Beyond this, consecutive integers are not all representable.
    const MAX_INTEGER: f64 = 9e15;
    if likelihood.has_scale() || range.max > MAX_INTEGER {
        Binning::continuous(range, max_bin_count)
    } else {
        Binning::integer(range, max_bin_count)
    }
}

/// The fraction of `values` in each bin.
pub fn compute_proportions(values: &[f64], binning: Binning) -> Vec<f64> {
    histogram(values, binning.bins()).iter().map(|count| count / values.len().max(1) as f64).collect()
}

/// The histograms of the responses and of each replicate.
pub struct Histograms {
    binning: Binning,
    observed: Vec<f64>,
    replicated: Vec<Vec<f64>>,
}

impl Histograms {
    pub fn new(data: &Dataset, likelihood: Likelihood, replicates: &[Vec<f64>]) -> Self {
        let responses: Vec<f64> =
            data.columns[0].iter().step_by(compute_row_stride(data.row_count())).copied().collect();
        let extent = if responses.is_empty() { Interval::UNIT } else { Interval::from_values(&responses) };
        let limits = extent.to_axis_range().padded(0.4);
        let include = |range: Interval, values: &Vec<f64>| range.union(Interval::from_values(values).clamp_to(limits));
        let max_bin_count = (2.0 * (responses.len() as f64).sqrt()).clamp(10.0, 50.0);
        let binning = create_binning(likelihood, replicates.iter().fold(extent, include), max_bin_count);
        let replicated = replicates.iter().map(|replicate| compute_proportions(replicate, binning)).collect();
        Self { binning, observed: compute_proportions(&responses, binning), replicated }
    }

    /// Draws the first `replicate_count` replicates, with the last one emphasized.
    pub fn draw(&self, context: &RenderContext, response_name: Message, replicate_count: usize) -> Panel {
        const BARS: Style = Style::new(ColorRole::Data).opacity(0.4);
        let Self { binning, observed, replicated } = self;
        let max_height = replicated.iter().flatten().chain(observed).copied().fold(0.01, f64::max);
        let (domain, labels) =
            ([binning.range(), Interval::new(0.0, 1.08 * max_height)], [response_name, "axis.share".into()]);
        let mut panel = context.create_panel("replicated", PanelKind::Main, "panel.replicated", domain, labels);
        if binning.width == 1.0 {
            panel.x.ticks = Ticks::Integer;
        }
        panel.add_bin_bars(*binning, observed, BARS);
        panel.add_legend_entry(Shape::Bars, BARS, "legend.data");
        for (index, heights) in replicated.iter().take(replicate_count).enumerate() {
            let style = if index + 1 == replicate_count {
                Style::PREDICTIVE.size(2.0)
            } else {
                Style::PREDICTIVE.size(1.0).opacity(0.3)
            };
            let to_point = |(bin, &height): (usize, &f64)| [binning.bin(bin).lerp(0.5), height];
            panel.add_line(heights.iter().enumerate().flat_map(to_point).collect(), style);
        }
        if replicate_count > 0 && !replicated.is_empty() {
            panel.add_legend_entry(Shape::Line, Style::PREDICTIVE, "legend.replicated");
            panel.caption = "caption.replicated".into();
        }
        panel
    }
}

/// Which of two models predicts better, by cross-validation.
pub fn describe_comparison(outcome: &Outcome, pinned: &Outcome) -> Message {
    let Some((difference, standard_error)) = outcome.compare(pinned) else { return "comparison.none".into() };
    let key = match difference {
        _ if !pinned.posterior.is_converged() => "comparison.not-converged",
        _ if difference.abs() <= 2.0 * standard_error => "comparison.unclear",
        0.0.. => "comparison.better",
        _ => "comparison.worse",
    };
    Message::all_rounded(key, &[difference, standard_error], 10.0 * standard_error)
}

pub fn draw_loo(context: &RenderContext, loo: Option<&Loo>, row_count: usize) -> Panel {
    let labels = ["axis.row".into(), "axis.pareto-k".into()];
    let create_panel = |domain| context.create_panel("loo", PanelKind::Minor, "panel.loo", domain, labels);
    let Some(loo) = loo else {
        return Panel { caption: "caption.loo.pending".into(), ..create_panel([Interval::UNIT; 2]) };
    };
    let row_stride = compute_row_stride(row_count);
    let xs: Vec<f64> = (0..loo.pointwise.len()).map(|index| (index * row_stride + 1) as f64).collect();
    let ys: Vec<f64> = loo.pointwise.iter().map(|row| row.pareto_k.min(MAX_DRAWN_PARETO_K)).collect();
    let y_range = Interval::from_values(&ys).union(Interval::UNIT);
    let mut panel = create_panel([Interval::from_values(&xs).padded(0.03), y_range.padded(0.08)]);
    panel.x.ticks = Ticks::Integer;
    let threshold_style = Style::PREDICTIVE.variant(MarkVariant::Dashed).size(1.0);
    panel.add_horizontal_line(loo.pareto_k_threshold, threshold_style);
    panel.add_legend_entry(Shape::Line, threshold_style, "legend.unreliable");
    panel.add_scatter(context, [&xs, &ys], None);
    let key = if loo.unreliable_count() == 0 { "caption.loo" } else { "caption.loo.unreliable" };
    panel.caption = Message::numbers(key, &[loo.unreliable_count() as f64, loo.pareto_k_threshold])
        .with_argument(Message::all_rounded("with-error", &[loo.elpd, loo.standard_error], 10.0 * loo.standard_error));
    panel
}
