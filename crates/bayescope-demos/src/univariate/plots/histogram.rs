//! The histogram and the predictive of a demo whose observations are counts or real numbers.

use bayescope::{Distribution, Univariate};
use bayescope_scene::conjugate::PosteriorSnapshot;
use bayescope_scene::data::summary::SummaryKind;
use bayescope_scene::frame::{ColorRole, Frame, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::plot::{Binning, DensityCurve, RegionShading, plot_range};
use bayescope_scene::round;

use super::marginal::{HEADROOM, SAMPLE_GUIDE, choose_label_sides};
use super::{UnivariateView, as_univariate, handles};

const BAR_STYLE: Style = Style::new(ColorRole::Data).opacity(0.4);
/// Counts are clamped to this range, well within the integers that `f64` represents exactly.
const COUNT_RANGE: Interval = Interval::new(0.0, 1e15);
/// The height of the rug plot below the bars, as a fraction of the height of the bars.
const RUG_HEIGHT_FRACTION: f64 = 0.1;

pub struct HistogramPlot<'a> {
    view: &'a UnivariateView<'a>,
    truth: Option<&'a dyn Univariate>,
    is_discrete: bool,
    /// The x range, which contains the truth and all the points.
    range: Interval,
    binning: Binning,
    /// The histogram as a density, with the latest point at weight `step_fraction`.
    heights: Vec<f64>,
}

impl<'a> HistogramPlot<'a> {
    pub fn new(view: &'a UnivariateView<'a>) -> Result<Self, Message> {
        let snapshot = view.snapshot;
        let row_count = snapshot.data.row_count();
        let data_range = snapshot.extents[0];
        let truth = view.truth.map(as_univariate).transpose()?;
        let is_discrete = snapshot.interpolated.predictive.is_discrete();
        let range = match truth {
            Some(truth) => data_range.union(plot_range(truth)),
            None if data_range.width() > 0.0 => data_range,
            None => data_range.union(plot_range(as_univariate(&snapshot.update_at(row_count)?.predictive)?)),
        };
        let range = pad_data_range(range, is_discrete);
        let binning = if is_discrete {
            Binning::for_counts(range, &snapshot.data.columns[0])
        } else {
            Binning::continuous(range, (6.0 * libm::cbrt(snapshot.n as f64)).clamp(28.0, 100.0))
        };
        let column = &snapshot.data.columns[0];
        let mut heights = view.histogram.counts(column, snapshot.n, binning);
        let missing_weight = if snapshot.n > 0 { 1.0 - snapshot.step_fraction } else { 0.0 };
        if let Some(bin) = snapshot.latest_point().and_then(|point| binning.bins().index(point[0])) {
            heights[bin] -= missing_weight;
        }
        let area = (snapshot.n as f64 - missing_weight).max(1.0) * binning.width;
        for height in &mut heights {
            *height /= area;
        }
        Ok(Self { view, truth, is_discrete, range, binning, heights })
    }

    /// Adds the three primary panels and the predictive readout. `truth_keys` are the parameters of the true rate, or
    /// of the true mean and precision.
    pub fn draw(&self, frame: &mut Frame, truth_keys: &[ParameterKey], posterior: Panel) -> Result<(), Message> {
        frame.panels.extend([self.draw_data_panel(truth_keys), posterior, self.draw_predictive_panel()?]);
        let prediction = self.view.format_estimate(as_univariate(&self.view.snapshot.at_step.predictive)?);
        frame.add_readout(Message::new("readout.next-of").with_argument(self.view.name()), prediction);
        Ok(())
    }

    fn draw_data_panel(&self, truth_keys: &[ParameterKey]) -> Panel {
        let UnivariateView { snapshot, rug, .. } = *self.view;
        let true_peak = self.truth.map_or(0.0, |truth| self.peak_height(truth, self.range));
        let mut y_max = Interval::from_values(&self.heights).max.max(true_peak);
        if self.truth.is_none() && snapshot.n <= 1 {
            y_max = y_max.max(1.0 / self.binning.width);
        }
        let mut panel = self.create_panel(
            "data",
            "panel.data",
            self.range,
            Interval::new(-RUG_HEIGHT_FRACTION * y_max, 1.28 * y_max),
        );
        if self.is_discrete {
            panel.y.label = "axis.share".into();
        }
        if snapshot.data.statistic().is_some() && snapshot.data.row_count() == 0 {
            (panel.y.ticks, panel.y.label) = (Ticks::None, Message::default());
        }
        let rug_y = panel.y.min / 2.0;
        panel.add_horizontal_line(0.0, Style::new(ColorRole::Faint).size(1.0).opacity(0.5));
        panel.add_bin_bars(self.binning, &self.heights, BAR_STYLE);
        self.add_histogram_legend(&mut panel);
        self.draw_summary(&mut panel);
        panel.add_rug(&snapshot.data.columns[0], snapshot.n, rug_y, rug);
        if let Some(mean) = self.view.sample_mean() {
            panel.add_line(vec![mean, 0.0, mean, panel.y.max], SAMPLE_GUIDE);
            panel.add_legend_entry(Shape::Line, SAMPLE_GUIDE, "legend.sample-mean");
        }
        self.draw_truth(&mut panel, if self.is_discrete { MarkVariant::Right } else { MarkVariant::Left });
        match self.view.truth {
            Some(Distribution::Poisson(truth)) => {
                panel.add_handle(truth_keys[0], [Some(0), None], [truth.rate(), true_peak], ColorRole::Truth);
            }
            Some(truth) => {
                handles::add_gaussian_handles(&mut panel, truth, [truth_keys[0], truth_keys[1]], ColorRole::Truth);
            }
            None => {}
        }
        if let Some(point) = &snapshot.latest_point() {
            panel.add_latest_point([point[0], rug_y], snapshot.step_fraction);
        }
        self.view.add_empty_label(&mut panel);
        panel.enable_point_editing(PointLayout { x: 0, y: VerticalLayout::Constant(rug_y), visible_count: snapshot.n });
        let binning = self.binning;
        let n = self.view.n();
        let is_discrete = self.is_discrete;
        let counts = self.view.histogram.counts(&snapshot.data.columns[0], snapshot.n, binning);
        panel.set_tooltip(move |[x, _], _| {
            let describe_bin = |bin: usize| {
                let Interval { min, max } = if is_discrete { binning.integer_range(bin) } else { binning.bin(bin) };
                let [min, max] = [min, max].map(|endpoint| round::to_resolution(endpoint, binning.width / 1e3));
                Message::numbers(if min == max { "probe.in-bar" } else { "probe.in-range" }, &[counts[bin], min, max])
            };
            binning.bins().index(x).map(describe_bin).into_iter().collect()
        });
        panel.caption = self.view.sample_mean().map_or("caption.no-points".into(), |mean| {
            if let Some(summary) = snapshot.data.statistic() {
                let deviation = (self.view.sum_of_squares_about(mean) / (n - 1.0).max(1.0)).sqrt();
                let key = if summary.kind == SummaryKind::Total { "caption.total" } else { "caption.summary" };
                return Message::numbers(key, &[n, deviation]).with_argument(Message::rounded(mean, deviation / 40.0));
            }
            let deviation = (self.view.sum_of_squares_about(mean) / n).sqrt();
            let caption =
                Message::numbers(if n == 1.0 { "caption.one-point" } else { "caption.sample" }, &[n, deviation]);
            caption.with_argument(Message::rounded(mean, (deviation / 4.0).max(self.range.width() / 1e3)))
        });
        panel
    }

    fn draw_predictive_panel(&self) -> Result<Panel, Message> {
        let snapshot = self.view.snapshot;
        let predictive = as_univariate(&snapshot.interpolated.predictive)?;
        let range = if snapshot.has_fixed_axes() {
            let prior_range = pad_data_range(plot_range(as_univariate(&snapshot.prior.predictive)?), self.is_discrete);
            self.range.union(prior_range.clamp_to(self.range.padded(0.6)))
        } else {
            self.range.union(pad_data_range(plot_range(predictive), self.is_discrete))
        };
        let pinned = snapshot.pinned.map(|pinned| as_univariate(&pinned.predictive)).transpose()?;
        let range = pinned.map_or(range, |pinned| range.union(pad_data_range(plot_range(pinned), self.is_discrete)));
        let range = snapshot.extend_to_question("predictive", range);
        let mut predictive_peak = self.peak_height(predictive, range);
        if let Some(final_update) = snapshot.final_update_for_fixed_axis()? {
            predictive_peak = predictive_peak.max(self.peak_height(as_univariate(&final_update.predictive)?, range));
        }
        let reference_peak =
            self.truth.map_or(Interval::from_values(&self.heights).max.min(2.0 * predictive_peak), |truth| {
                self.peak_height(truth, range)
            });
        let y_max = HEADROOM
            * predictive_peak.max(reference_peak).max(pinned.map_or(0.0, |pinned| self.peak_height(pinned, range)));
        let mut panel = self.create_panel("predictive", "panel.predictive-one", range, Interval::new(0.0, y_max));
        panel.add_legend_entry(Shape::Area, Style::PREDICTIVE.opacity(0.5), "legend.predictive");
        if self.truth.is_none() {
            panel.add_bin_bars(self.binning, &self.heights, BAR_STYLE.opacity(0.25));
            self.add_histogram_legend(&mut panel);
        }
        let at_step = as_univariate(&snapshot.at_step.predictive)?;
        let [side, true_side] = choose_label_sides(predictive, self.truth.unwrap_or(predictive));
        if self.is_discrete {
            draw_counts(&mut panel, snapshot, predictive, at_step);
        } else {
            let rule = snapshot.interval_rule();
            let shading = snapshot.region_shading("predictive");
            let density =
                panel.add_density_with_region(predictive, &rule.find_region(predictive), shading, Style::PREDICTIVE);
            panel.label_density("legend.predictive", &density, side, Style::PREDICTIVE);
            panel.caption = rule.format_caption("caption.next-value", at_step);
        }
        self.draw_truth(&mut panel, true_side);
        if let Some(pinned) = pinned {
            self.draw_outline(
                &mut panel,
                pinned,
                Style::PINNED,
                "legend.pinned",
                choose_label_sides(pinned, predictive)[0],
            );
        }
        panel.set_univariate_tooltip(snapshot.interpolated.predictive.clone());
        Ok(panel)
    }

    fn create_panel(&self, id: &'static str, title: &'static str, x: Interval, y: Interval) -> Panel {
        let y_label = if self.is_discrete { "axis.probability" } else { "axis.density" };
        let mut panel =
            self.view.context.create_panel(id, PanelKind::Main, title, [x, y], [self.view.name(), y_label.into()]);
        if self.is_discrete {
            panel.x.ticks = Ticks::Integer;
        }
        panel
    }

    /// A summary has no histogram until points are added to it.
    fn add_histogram_legend(&self, panel: &mut Panel) {
        let data = self.view.snapshot.data;
        if data.statistic().is_none() || data.row_count() > 0 {
            let is_averaged = self.is_discrete && self.binning.width > 1.0;
            let key = if is_averaged { "legend.data-averaged" } else { "legend.data" };
            panel.add_legend_entry(Shape::Area, BAR_STYLE, Message::numbers(key, &[self.binning.width]));
        }
    }

    /// Draws a typed mean and standard deviation as a bar.
    fn draw_summary(&self, panel: &mut Panel) {
        if let Some(&[_, mean, deviation]) = self.view.snapshot.data.statistic().map(|summary| &summary.numbers[..]) {
            let bar = Interval::from_center(mean, deviation);
            panel.add_labeled_interval_bar(bar, "label.mean-sd".into(), 0.5, Style::new(ColorRole::Data));
        }
    }

    fn peak_height(&self, distribution: &dyn Univariate, range: Interval) -> f64 {
        if self.is_discrete {
            Interval::from_values(&Binning::for_masses(range).masses(distribution)).max
        } else {
            DensityCurve::new(distribution, range).max_height
        }
    }

    fn draw_truth(&self, panel: &mut Panel, side: MarkVariant) {
        if let Some(truth) = self.truth {
            self.draw_outline(panel, truth, Style::TRUTH, "legend.truth", side);
        }
    }

    fn draw_outline(
        &self,
        panel: &mut Panel,
        distribution: &dyn Univariate,
        style: Style,
        legend_key: &'static str,
        side: MarkVariant,
    ) {
        let density = if self.is_discrete {
            let binning = Binning::for_masses(panel.domain()[0]);
            let masses = binning.masses(distribution);
            panel.add_bin_outlines(binning, &masses, style);
            DensityCurve::stepped(binning, &masses)
        } else {
            panel.add_density_line(distribution, style)
        };
        panel.label_density(legend_key, &density, side, style);
        panel.add_legend_entry(Shape::Line, style, legend_key);
    }
}

/// Pads `range` so that points can be added beyond the data. For counts it starts at 0, unless 0 is more than its width
/// away.
fn pad_data_range(range: Interval, is_discrete: bool) -> Interval {
    if !is_discrete {
        return range.padded(0.08);
    }
    let range = range.padded(0.06).clamp_to(COUNT_RANGE);
    Interval::new(if range.min < range.width() { 0.0 } else { range.min } - 0.6, range.max.max(4.0) + 0.6)
}

/// Draws the predictive as bars, darker within the credible interval. A discrete interval cannot cover exactly the mass
/// that the user chose, so the label gives its actual coverage.
fn draw_counts(panel: &mut Panel, snapshot: &PosteriorSnapshot, predictive: &dyn Univariate, at_step: &dyn Univariate) {
    let binning = Binning::for_masses(panel.domain()[0]);
    let mut masses = binning.masses(predictive);
    panel.add_bin_bars(binning, &masses, Style::PREDICTIVE.opacity(0.22));
    let region = snapshot.interval_rule().find_region(at_step);
    let range = region.bounds;
    if snapshot.region_shading("predictive") == RegionShading::Darker {
        for (index, mass) in masses.iter_mut().enumerate() {
            *mass *= f64::from(range.min < binning.bin(index).max && range.max > binning.bin(index).min);
        }
        panel.add_bin_bars(binning, &masses, Style::PREDICTIVE.opacity(0.36));
        panel.add_labeled_interval_bar(range, region.format_label(), 0.91, Style::PREDICTIVE);
    }
    panel.caption = Message::numbers("caption.next-count", &[range.min, range.max, region.coverage]);
}
