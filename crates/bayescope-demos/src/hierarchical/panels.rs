//! The panels of `hierarchical`.

use bayescope::Gaussian;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{Binning, HALF_WIDTH_95, RenderContext};
use bayescope_scene::{ColorRole, Dataset, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::fit::{Fit, MAX_LISTED_GROUPS, Summary};
use super::groups::Groups;

const MAX_CONNECTED_GROUPS: usize = 300;
const MAX_LABELED_POINTS: usize = 16;
const MAX_FUNNEL_DOTS: usize = 800;
/// The distance of a group's two intervals from the center of its row.
const ROW_OFFSET: f64 = 0.17;
const POOLED: Style = Style::PREDICTIVE.variant(MarkVariant::Dashed);
const UNPOOLED: Style = Style::new(ColorRole::Data);
const PARTIAL: Style = Style::POSTERIOR.size(3.0);
const PARTIAL_MARK: Style = Style::POSTERIOR.size(3.5).variant(MarkVariant::Diamond);
const CURRENT_DRAW: Style = Style::new(ColorRole::Text).variant(MarkVariant::Diamond).size(4.0);
const DIVERGENCE: Style = Style::new(ColorRole::Text).variant(MarkVariant::Cross).size(4.5);

/// A step is one percent of the draws.
pub const STEP_COUNT: u32 = 100;

pub struct View<'a> {
    pub context: &'a RenderContext<'a>,
    pub data: &'a Dataset,
    pub groups: &'a Groups,
    pub prior: &'a Gaussian,
    pub fit: &'a Fit,
    /// The time, from 0 to [`STEP_COUNT`]. At 0 nothing is pooled, and the first step moves each effect to its mean.
    pub t: f64,
}

impl View<'_> {
    fn count_listed_groups(&self) -> usize {
        self.groups.rows.len().min(MAX_LISTED_GROUPS)
    }

    /// Moves from `unpooled` to `pooled` during the first step.
    fn interpolate_pooling(&self, unpooled: f64, pooled: f64) -> f64 {
        Interval::new(unpooled, pooled).lerp(self.t.min(1.0))
    }

    /// The number of each chain's draws that have been made.
    pub fn count_shown_draws(&self) -> usize {
        self.t.ceil() as usize * self.fit.chain_length / STEP_COUNT as usize
    }

    fn has_current_draw(&self) -> bool {
        self.t > 1.0 && self.t < STEP_COUNT.into()
    }

    /// The first chain's last draw in this step, reached by interpolation from that of the step before.
    fn interpolate_draw(&self, values: &[f64]) -> f64 {
        let [from, to] = [self.t.floor(), self.t.ceil()]
            .map(|step| values[step as usize * self.fit.chain_length / STEP_COUNT as usize - 1]);
        Interval::new(from, to).lerp(self.t.fract())
    }

    pub fn create_data_panel(&self) -> Panel {
        let domain =
            [self.data.extent(0).to_axis_range().padded(0.35), self.data.extent(1).including(0.0).to_axis_range()];
        let domain = [domain[0], Interval::new(domain[1].min, domain[1].lerp(1.3))];
        let labels = ["axis.estimate".into(), "axis.standard-error".into()];
        let mut panel = self.context.create_panel("data", PanelKind::Main, "panel.estimates", domain, labels);
        let count = self.groups.rows.len().min(MAX_CONNECTED_GROUPS);
        let get_position = |index: usize| [self.groups.estimates[index], self.groups.errors[index]];
        panel.add_legend_entry(Shape::Dots, UNPOOLED.size(4.0), "axis.estimate");
        if self.t > 0.0 {
            let mean_style = Style::POSTERIOR.size(1.0).variant(MarkVariant::Dotted);
            panel.add_vertical_line(self.fit.summaries[0].mean, mean_style);
            let mut xy = Vec::new();
            for index in 0..count {
                let [estimate, error] = get_position(index);
                let mean = self.interpolate_pooling(estimate, self.fit.summaries[index + 2].mean);
                panel.add_line(vec![estimate, error, mean, error], Style::POSTERIOR.opacity(0.5));
                xy.extend([mean, error]);
            }
            panel.add_dots(&xy, PARTIAL_MARK);
            panel.add_legend_entry(Shape::Dots, PARTIAL_MARK, "legend.partial");
            panel.add_legend_entry(Shape::Line, mean_style, "legend.mu");
        }
        panel.add_scatter(self.context, [&self.data.columns[0], &self.data.columns[1]], None);
        if count <= MAX_LABELED_POINTS {
            panel.add_dots(&(0..count).flat_map(get_position).collect::<Vec<_>>(), UNPOOLED.size(5.0));
            for (index, name) in self.groups.list_names(self.data, count).into_iter().enumerate() {
                let [x, y] = get_position(index);
                panel.add_label(name, &[x, y + 4.0 * panel.pixel_size()[1]], UNPOOLED.variant(MarkVariant::Above));
            }
        }
        panel.enable_point_editing(PointLayout {
            x: 0,
            y: VerticalLayout::Column(1),
            visible_count: self.data.row_count(),
        });
        panel.caption = if self.t > 0.0 { "caption.estimates" } else { "caption.estimates.start" }.into();
        panel
    }

    pub fn create_pooling_panel(&self) -> Panel {
        let count = self.count_listed_groups();
        let get_interval = |index: usize| {
            Interval::from_center(self.groups.estimates[index], HALF_WIDTH_95 * self.groups.errors[index])
        };
        let (pooled_mean, pooled_sd) = self.groups.compute_pooled_estimate(self.prior, 0.0);
        let pooled = Interval::from_center(pooled_mean, HALF_WIDTH_95 * pooled_sd);
        let range = (0..count).map(get_interval).fold(pooled, Interval::union);
        let domain = [range.padded(0.04), Interval::new(-0.6, count.max(1) as f64 - 0.4)];
        let labels = ["axis.effect".into(), "axis.group".into()];
        let mut panel = self.context.create_panel("posterior", PanelKind::Main, "panel.pooling", domain, labels);
        panel.y.ticks = Ticks::Integer;
        panel.y.names = self.groups.list_names(self.data, count).into_iter().rev().collect();
        panel.add_bars(vec![pooled.min, panel.y.min, pooled.max, panel.y.max], Style::PREDICTIVE.opacity(0.1));
        panel.add_vertical_line(pooled_mean, POOLED);
        let get_row = |index: usize| (count - 1 - index) as f64;
        let unpooled: Vec<_> = (0..count).map(|index| (self.groups.estimates[index], get_interval(index))).collect();
        add_intervals(&mut panel, &unpooled, ROW_OFFSET, UNPOOLED);
        panel.add_legend_entry(Shape::Line, UNPOOLED, "legend.unpooled");
        if self.t > 0.0 {
            let pool = |(&(estimate, interval), summary): (&(f64, Interval), &Summary)| {
                let low = self.interpolate_pooling(interval.min, summary.interval.min);
                let high = self.interpolate_pooling(interval.max, summary.interval.max);
                (self.interpolate_pooling(estimate, summary.mean), Interval::new(low, high))
            };
            let partial: Vec<_> = unpooled.iter().zip(&self.fit.summaries[2..]).map(pool).collect();
            add_intervals(&mut panel, &partial, -ROW_OFFSET, PARTIAL);
            panel.add_legend_entry(Shape::Line, PARTIAL, "legend.partial");
        }
        panel.add_legend_entry(Shape::Line, POOLED, "legend.pooled");
        panel.caption = if self.t > 0.0 { "caption.pooling" } else { "caption.pooling.start" }.into();
        if self.has_current_draw() {
            let get_position =
                |index: usize| [self.interpolate_draw(&self.fit.draws[index + 2]), get_row(index) - ROW_OFFSET];
            panel.add_dots(&(0..count).flat_map(get_position).collect::<Vec<_>>(), CURRENT_DRAW);
            panel.caption = "caption.pooling.draw".into();
        }
        panel
    }

    pub fn create_shrinkage_panel(&self) -> Panel {
        let tau = &self.fit.summaries[1];
        let taus = Interval::new(0.0, 1.5 * tau.interval.max).to_axis_range();
        let count = self.count_listed_groups();
        let domain = [taus, Interval::from_values(&self.groups.estimates[..count]).padded(0.08)];
        let labels = ["axis.tau".into(), "axis.effect".into()];
        let mut panel = self.context.create_panel("shrinkage", PanelKind::Minor, "panel.shrinkage", domain, labels);
        panel.add_bars(
            vec![tau.interval.min, panel.y.min, tau.interval.max, panel.y.max],
            Style::POSTERIOR.opacity(0.1),
        );
        self.fit.marks.add_to_panel(&mut panel, &|panel| {
            let mut curves = vec![Vec::new(); count];
            for step in 0..=40 {
                let tau = taus.lerp(f64::from(step) / 40.0);
                let pooled_mean = self.groups.compute_pooled_estimate(self.prior, tau).0;
                for (index, curve) in curves.iter_mut().enumerate() {
                    curve.extend([tau, self.groups.compute_conditional_mean(index, pooled_mean, tau)]);
                }
            }
            for curve in curves {
                panel.add_line(curve, Style::POSTERIOR);
            }
        });
        panel.caption = "caption.shrinkage".into();
        panel
    }

    pub fn create_tau_panel(&self) -> Panel {
        let range = Interval::new(0.0, 1.5 * self.fit.summaries[1].interval.max).to_axis_range();
        let (binning, draws) = (Binning::continuous(range, 30.0), &self.fit.draws[1]);
        let heights = binning.densities(&bayescope_grid::histogram(draws, binning.bins()), draws.len());
        let domain = [range, Interval::new(0.0, 1.1 * Interval::from_values(&heights).max)];
        let labels = ["axis.tau".into(), "axis.belief-density".into()];
        let mut panel = self.context.create_panel("tau", PanelKind::Minor, "readout.tau", domain, labels);
        panel.y.ticks = Ticks::None;
        panel.add_bin_bars(binning, &heights, Style::POSTERIOR.opacity(0.5));
        panel.caption = "caption.tau".into();
        panel
    }

    pub fn create_funnel_panel(&self, kind: PanelKind) -> Panel {
        let mus = &self.fit.draws[0];
        let thetas = self.fit.draws.get(2).unwrap_or(mus);
        let deviations: Vec<f64> = thetas.iter().zip(mus).map(|(theta, mu)| theta - mu).collect();
        let log_taus: Vec<f64> = self.fit.draws[1].iter().map(|&tau| libm::log10(tau.max(1e-300))).collect();
        let top = Interval::from_values(&log_taus).max;
        // The range of τ does not follow the least draw, so that a neck that the chains miss is visibly empty.
        let domain = [Interval::from_values(&deviations).padded(0.04), Interval::new(top - 3.2, top + 0.1)];
        let labels = ["axis.first-effect".into(), "axis.tau".into()];
        let mut panel = self.context.create_panel("funnel", kind, "panel.funnel", domain, labels);
        panel.y.ticks = Ticks::Log;
        let shown_count = self.count_shown_draws();
        let is_shown = |draw: &usize| draw % self.fit.chain_length < shown_count;
        let get_position = |draw: usize| [deviations[draw], log_taus[draw]];
        let thinned = (0..thetas.len()).step_by(thetas.len().div_ceil(MAX_FUNNEL_DOTS));
        let xy: Vec<f64> = thinned.filter(is_shown).flat_map(get_position).collect();
        let style = Style::POSTERIOR.size(1.7).opacity(0.45);
        panel.add_dots(&xy, style);
        panel.add_legend_entry(Shape::Dots, style.size(2.5), "legend.draws");
        let divergences: Vec<f64> =
            self.fit.divergent_draws.iter().copied().filter(is_shown).flat_map(get_position).collect();
        panel.add_dots(&divergences[..divergences.len().min(MAX_FUNNEL_DOTS)], DIVERGENCE);
        panel.add_legend_entry(Shape::Dots, DIVERGENCE, "legend.divergence");
        if self.has_current_draw() {
            panel.add_dots(&[&deviations, &log_taus].map(|values| self.interpolate_draw(values)), CURRENT_DRAW);
        }
        panel.caption = Message::numbers("caption.funnel", &[(divergences.len() / 2) as f64]);
        panel
    }
}

/// Adds each center and interval on a row of its own, from the top row down, shifted up by `offset`.
fn add_intervals(panel: &mut Panel, intervals: &[(f64, Interval)], offset: f64, style: Style) {
    // Crowded rows get thinner marks.
    let scale = (panel.size[1] / intervals.len() as f64 / 20.0).clamp(0.5, 1.0);
    let mut centers = Vec::new();
    for (row, (center, interval)) in intervals.iter().rev().enumerate() {
        let y = row as f64 + offset;
        panel.add_line(vec![interval.min, y, interval.max, y], style.size(scale * style.size));
        centers.extend([*center, y]);
    }
    panel.add_dots(&centers, style.size(scale * (style.size + 1.5)));
}
