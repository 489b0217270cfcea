//! The data and the predictive of a demo whose observations are categories.

use std::rc::Rc;

use bayescope::{Distribution, Univariate};
use bayescope_scene::data::summary::Summary;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interaction::{DotStack, PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::Binning;
use bayescope_schema::MAX_CATEGORIES;

use super::{UnivariateView, as_univariate};

/// Up to this many observations are drawn as stacked dots, and more as bars.
const MAX_STACKED_POINTS: usize = 400;
/// The minimum column widths for a number label and for a drag handle.
const MIN_LABEL_COLUMN_PIXELS: f64 = 30.0;
pub const MIN_HANDLE_COLUMN_PIXELS: f64 = 20.0;

pub struct CategoryCountPlot<'a> {
    view: &'a UnivariateView<'a>,
    pub binning: Binning,
    /// The count of each category among the points shown and in a summary.
    pub counts: Vec<f64>,
    pub truth: Option<Vec<f64>>,
}

impl<'a> CategoryCountPlot<'a> {
    pub fn new(view: &'a UnivariateView<'a>, category_count: usize) -> Self {
        let binning = Binning { start: -0.5, width: 1.0, bin_count: category_count };
        let mut counts = view.histogram.counts(&view.snapshot.data.columns[0], view.snapshot.n, binning);
        let summary_counts = view.snapshot.data.statistic().map(Summary::category_counts).unwrap_or_default();
        for (count, summary_count) in counts.iter_mut().zip(summary_counts) {
            *count += summary_count;
        }
        let truth = view.truth.and_then(Distribution::univariate).map(|truth| binning.masses(truth));
        Self { view, binning, counts, truth }
    }

    pub fn names(&self) -> Vec<Message> {
        (0..self.binning.bin_count).map(|category| self.view.snapshot.data.category_name(category)).collect()
    }

    /// The proportion of the points shown that are in `category`, or `None` if there are none.
    pub fn sample_proportion(&self, category: usize) -> Option<f64> {
        (!self.view.snapshot.is_prior()).then(|| self.counts[category] / self.view.n())
    }

    /// A panel with the categories on the x axis.
    pub fn create_panel(
        &self,
        id: &'static str,
        panel_kind: PanelKind,
        title: &'static str,
        y: Interval,
        label: &'static str,
    ) -> Panel {
        let name = if self.truth.is_some() { "axis.category".into() } else { self.view.name() };
        let mut panel =
            self.view.context.create_panel(id, panel_kind, title, [self.binning.range(), y], [name, label.into()]);
        (panel.x.ticks, panel.x.names) = (Ticks::Integer, self.names());
        panel
    }

    /// The observed counts, with the expected counts under the truth.
    pub fn draw_data_panel(&self, caption: Message) -> Panel {
        let snapshot = self.view.snapshot;
        let column = &snapshot.data.columns[0];
        let is_stacked = column.len() <= MAX_STACKED_POINTS && snapshot.data.statistic().is_none();
        // Stacks are compared with the expected counts at the last step, and bars with those at the current step.
        let total = if is_stacked { column.len().max(10) as f64 } else { snapshot.interpolated.n.max(1.0) };
        let latest_category = snapshot.latest_point().map(|point| point[0]);
        let mut heights = self.counts.clone();
        if let Some(category) = latest_category {
            heights[category as usize] -= 1.0 - snapshot.step_fraction;
        }
        let max_probability = self.truth.as_ref().map_or(0.0, |truth| Interval::from_values(truth).max);
        let max_heights =
            if is_stacked { self.view.rug.counts(column, column.len(), self.binning) } else { heights.clone() };
        let y_max = Interval::from_values(&max_heights).max.max(max_probability * total);
        let mut panel = self.create_panel(
            "data",
            PanelKind::Main,
            "panel.data",
            Interval::new(0.0, 1.25 * y_max.max(6.0)),
            "axis.count",
        );
        panel.y.ticks = Ticks::Integer;
        let y = if is_stacked {
            let stack = draw_dot_stacks(&mut panel, snapshot.column(0), snapshot.step_fraction);
            heights =
                self.counts.iter().map(|count| (count / stack.dots_per_row).ceil() * stack.dots_per_row).collect();
            VerticalLayout::Stacked(stack)
        } else {
            panel.add_bin_bars(self.binning, &heights, Style::POINT.opacity(0.5));
            let level = panel.domain()[1].lerp(0.04);
            if let Some(category) = latest_category {
                panel.add_latest_point([category, level], snapshot.step_fraction);
            }
            VerticalLayout::Constant(level)
        };
        panel.add_legend_entry(if is_stacked { Shape::Dots } else { Shape::Area }, Style::POINT, "legend.data");
        if let Some(truth) = &self.truth {
            let expected: Vec<_> = truth.iter().map(|probability| probability * total).collect();
            self.draw_level_marks(&mut panel, &expected, Style::TRUTH);
            raise_overlapping_labels(&panel, &mut heights, &expected, 0.0);
            panel.add_legend_entry(
                Shape::Line,
                Style::TRUTH,
                Message::numbers("legend.expected-count", &[total.ceil()]),
            );
        }
        label_bars(
            &mut panel,
            &|category| Message::numbers("label.count", &[self.counts[category]]),
            &heights,
            ColorRole::Data,
        );
        self.view.add_empty_label(&mut panel);
        panel.enable_point_editing(PointLayout { x: 0, y, visible_count: snapshot.n });
        set_bar_tooltip(&mut panel, "probe.in-bar", self.counts.clone());
        panel.caption = if snapshot.is_prior() { "caption.no-points".into() } else { caption };
        panel
    }

    /// The predictive and the truth. Dragging a true probability calls `set_probability` with the category and its new
    /// value.
    pub fn draw_predictive_panel(
        &self,
        key: ParameterKey,
        set_probability: fn(&mut Settings, usize, f64),
    ) -> Result<Panel, Message> {
        let snapshot = self.view.snapshot;
        let compute_masses = |distribution: &dyn Univariate| self.binning.masses(distribution);
        let masses = compute_masses(as_univariate(&snapshot.interpolated.predictive)?);
        let pinned = snapshot.pinned.map(|pinned| as_univariate(&pinned.predictive).map(compute_masses)).transpose()?;
        let all_masses = [Some(&masses), self.truth.as_ref(), pinned.as_ref()].into_iter().flatten();
        let max_mass = all_masses.fold(0.0, |y_max, masses| Interval::from_values(masses).max.max(y_max));
        let has_full_axis = self.binning.bin_count <= 3 || snapshot.has_fixed_axes();
        let y = Interval::new(0.0, if has_full_axis { 1.1 } else { (1.3 * max_mass).min(1.1) });
        let mut panel = self.create_panel("predictive", PanelKind::Main, "panel.predictive-one", y, "axis.probability");
        panel.add_bin_bars(self.binning, &masses, Style::PREDICTIVE.opacity(0.5));
        panel.add_legend_entry(Shape::Area, Style::PREDICTIVE.opacity(0.5), "legend.predictive");
        let mut label_heights = masses;
        if let Some(truth) = &self.truth {
            self.draw_level_marks(&mut panel, truth, Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
            let handle_count = if has_column_width(&panel, MIN_HANDLE_COLUMN_PIXELS) { truth.len() } else { 0 };
            raise_overlapping_labels(&panel, &mut label_heights, truth, 9.0);
            for (category, &probability) in truth[..handle_count].iter().enumerate() {
                let on_drag = Rc::new(move |settings: &mut Settings, [_, y]: [f64; 2]| {
                    set_probability(settings, category, y.min(1.0));
                });
                panel.add_custom_handle(key, [category as f64, probability], ColorRole::Truth, on_drag);
            }
        }
        if let Some(pinned) = pinned {
            self.draw_level_marks(&mut panel, &pinned, Style::PINNED);
            panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned");
        }
        let at_step = compute_masses(as_univariate(&snapshot.at_step.predictive)?);
        let has_wide_columns = has_column_width(&panel, 1.6 * MIN_LABEL_COLUMN_PIXELS);
        let label = |category: usize| {
            let probability = at_step[category];
            if has_wide_columns {
                Message::probability(probability)
            } else {
                Message::numbers("label.short", &[probability])
            }
        };
        label_bars(&mut panel, &label, &label_heights, ColorRole::Predictive);
        set_bar_tooltip(&mut panel, "probe.mass", at_step);
        Ok(panel)
    }

    /// Draws a short horizontal line over each category at `heights`.
    pub fn draw_level_marks(&self, panel: &mut Panel, heights: &[f64], style: Style) {
        for (category, &height) in heights.iter().enumerate() {
            let Interval { min, max } = self.binning.bin(category).padded(-0.06);
            panel.add_line(vec![min, height, max, height], style);
        }
    }
}

/// Moves each label above its category's mark, of `radius` pixels, if they would overlap.
fn raise_overlapping_labels(panel: &Panel, label_heights: &mut [f64], marks: &[f64], radius: f64) {
    const LABEL_HEIGHT: f64 = 17.0;
    let pixel = panel.pixel_size()[1];
    for (height, mark) in label_heights.iter_mut().zip(marks) {
        if (-radius..LABEL_HEIGHT + radius).contains(&((mark - *height) / pixel)) {
            *height = mark + radius * pixel;
        }
    }
}

fn label_bars(panel: &mut Panel, format_label: &dyn Fn(usize) -> Message, label_heights: &[f64], role: ColorRole) {
    if has_column_width(panel, MIN_LABEL_COLUMN_PIXELS) {
        for (category, &height) in label_heights.iter().enumerate() {
            panel.add_label(
                format_label(category),
                &[category as f64, height],
                Style::new(role).variant(MarkVariant::Above),
            );
        }
    }
}

pub fn has_column_width(panel: &Panel, pixels: f64) -> bool {
    pixels * panel.pixel_size()[0] <= 1.0
}

/// Makes the tooltip show the entry of `values` for the category under the pointer.
pub fn set_bar_tooltip(panel: &mut Panel, key: &'static str, values: Vec<f64>) {
    panel.set_tooltip(move |[x, _], _| {
        values.get(libm::round(x) as usize).map(|&value| Message::numbers(key, &[value])).into_iter().collect()
    });
    panel.interaction.hides_y_coordinate = true;
}

/// Draws a stack of dots for each category, in rows, whose height equals its count.
fn draw_dot_stacks(panel: &mut Panel, categories: &[f64], step_fraction: f64) -> DotStack {
    const STACK_WIDTH: f64 = 0.72;
    let [dx, dy] = panel.pixel_size();
    let per_row = libm::round((STACK_WIDTH / dx * dy).sqrt()).max(1.0);
    let pitch = (STACK_WIDTH / dx / per_row).min(per_row / dy);
    let stack = DotStack { dots_per_row: per_row, spacing: pitch * dx };
    let mut xy = Vec::new();
    let mut counts = [0.0; MAX_CATEGORIES];
    for &category in categories {
        xy.extend(stack.position(category, counts[category as usize]));
        counts[category as usize] += 1.0;
    }
    if let [earlier @ .., x, y] = &xy[..] {
        let radius = (0.4 * pitch).clamp(1.0, 9.0);
        panel.add_dots(earlier, Style::POINT.size(radius).opacity(0.55));
        let radius = (radius + 1.0) * (0.4 + 2.0 * step_fraction).min(1.0);
        panel.add_dots(&[*x, *y], Style::LATEST_POINT.size(radius));
        panel.add_dots(&[*x, *y], Style::new(ColorRole::Text).variant(MarkVariant::Ring).size(radius).opacity(0.6));
    }
    stack
}
