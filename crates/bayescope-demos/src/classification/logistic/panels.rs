//! The panels of the data, the weights and the predictive probability.

use std::rc::Rc;

use bayescope_grid::{Axis, Colors, Grid, contours};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::{self, Interval};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{EllipticalContours, MAX_DOTS, RenderContext};

use super::exact_grid::ExactGrid;
use super::fit::Fit;
use super::model::{Model, QUERIES, SIMULATED_RADIUS, compute_sigmoid};
use crate::classification::band::{Band, add_curve};
use crate::monte_carlo::estimate::Estimate;

const CLASS_STYLES: [Style; 2] =
    [Style::cluster(0).variant(MarkVariant::Square).size(3.5), Style::cluster(1).size(4.0)];
const APPROXIMATION: Style = Style::new(ColorRole::Text);
const CURVE_COUNT: usize = 25;
const SCATTERED_DRAW_COUNT: usize = 300;
const BAND_DRAW_COUNT: usize = 700;
const CONTOUR_DRAW_COUNT: usize = 150;
const CONTOUR_GRID_SIDE: usize = 25;
const PROBABILITY_LEVELS: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

/// The posterior given the first `row_count` rows.
pub struct View<'a> {
    pub context: &'a RenderContext<'a>,
    pub data: &'a Dataset,
    /// Of the response, and then of each predictor.
    pub names: Vec<Message>,
    pub model: &'a Model,
    pub fit: &'a Fit,
    pub row_count: usize,
    pub step_fraction: f64,
    pub algorithm_name: &'static str,
    pub true_weights: Option<&'a [f64]>,
    /// The predictors at which the probability of class 1 is `prediction`.
    pub query: Vec<f64>,
    pub prediction: Estimate,
}

impl View<'_> {
    pub fn create_data_panel(&self) -> Panel {
        let has_one_predictor = self.model.predictor_count() == 1;
        let mut panel = self.create_input_panel("data", if has_one_predictor { "panel.curves" } else { "panel.lines" });
        let style = if self.row_count == 0 { Style::PRIOR.size(1.0).opacity(0.4) } else { Style::SAMPLE };
        for weights in self.fit.select_draws(CURVE_COUNT) {
            if has_one_predictor {
                add_curve(&mut panel, &|x| compute_sigmoid(self.model.compute_log_odds(weights, &[x])), style);
            } else {
                add_boundary(&mut panel, &|point| self.model.compute_log_odds(weights, &point), style);
            }
        }
        if let Some(weights) = self.true_weights {
            add_boundary(&mut panel, &|[x, y]| weights[0] * x + weights[1] * y, Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
        }
        self.add_points(&mut panel);
        let key = match (has_one_predictor, self.row_count) {
            (_, 0) => "caption.samples.prior",
            (true, _) => "caption.curves",
            (false, _) => "caption.lines",
        };
        panel.caption = Message::numbers(key, &[self.row_count as f64]);
        panel
    }

    /// The last two weights.
    pub fn create_posterior_panel(&self) -> Panel {
        let pair = [self.model.weight_count() - 2, self.model.weight_count() - 1];
        let draws = self.fit.select_draws(SCATTERED_DRAW_COUNT);
        let xy: Vec<f64> = draws.iter().flat_map(|weights| pair.map(|index| weights[index])).collect();
        let marginal = self.fit.approximation.as_ref().and_then(|gaussian| gaussian.compute_marginal(&pair).ok());
        let ellipses = marginal.map(|marginal| EllipticalContours::gaussian(&marginal, [0, 1]));
        let get_extent =
            |index| draws.iter().fold(Interval::EMPTY, |range, draw: &&[f64]| range.including(draw[index]));
        let mut domain = self.fit.exact.as_ref().map_or(pair.map(get_extent), ExactGrid::compute_plot_domain);
        if let Some(ellipses) = &ellipses {
            domain = interval::union_domains(domain, ellipses.bounds(2));
        }
        let labels = pair.map(|index| match index + usize::from(!self.model.has_intercept) {
            0 => Message::new("axis.intercept"),
            column => Message::numbers("axis.weight", &[column as f64]).with_argument(self.names[column].clone()),
        });
        let domain = interval::pad_domain(domain, 0.08);
        let mut panel = self.context.create_panel("posterior", PanelKind::Main, "panel.weights", domain, labels);
        if let Some(exact) = &self.fit.exact {
            self.fit.marks.add_to_panel(&mut panel, &|panel| {
                panel.add_filled_contours(&exact.compute_densities(), exact.grid(), Style::POSTERIOR);
            });
            panel.add_legend_entry(Shape::Area, Style::POSTERIOR.opacity(0.5), "legend.exact");
        }
        let style = if self.fit.exact.is_some() { APPROXIMATION } else { Style::POSTERIOR };
        let key = if let Some(ellipses) = &ellipses {
            panel.add_95_contour(ellipses, style);
            panel.add_dots(&ellipses.center(), style.size(3.0));
            let name = Message::new("legend.approximation").with_argument(self.algorithm_name.into());
            panel.add_legend_entry(Shape::Line, style, name);
            "caption.approximation"
        } else {
            panel.add_dots(&xy, style.size(if self.fit.exact.is_some() { 1.3 } else { 2.2 }).opacity(0.45));
            let name = Message::new("legend.draws").with_argument(self.algorithm_name.into());
            panel.add_legend_entry(Shape::Dots, style.size(2.0), name);
            "caption.draws"
        };
        if let Some(weights) = self.true_weights {
            let point = [0, 1].map(|index| weights[index] * self.model.standardizations[index].scale);
            panel.add_dots(&point, Style::TRUTH_MARK);
            if panel.contains(point) {
                panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK, "legend.truth");
            }
        }
        panel.caption = if self.model.weight_count() == 2 { key } else { "caption.three-weights" }.into();
        panel
    }

    pub fn create_predictive_panel(&self) -> Panel {
        let mut panel = self.create_input_panel("predictive", "");
        panel.title = Message::new("panel.probability").with_argument(self.model.classes.names[1].clone());
        if let [x] = self.query[..] {
            self.fit.marks.add_to_panel(&mut panel, &|panel| self.add_probability_band(panel));
            panel.add_legend_entry(Shape::Line, Style::PREDICTIVE.size(2.5), "legend.predictive");
            panel.add_legend_entry(Shape::Area, Style::POSTERIOR.opacity(0.3), "legend.band");
            panel.add_vertical_line(x, Style::PREDICTIVE.size(1.0).opacity(0.5));
            panel.add_handle(QUERIES[0], [Some(0), None], [x, self.prediction.mean], ColorRole::Predictive);
        } else {
            self.fit.marks.add_to_panel(&mut panel, &|panel| self.add_probability_contours(panel));
            let move_query = |settings: &mut Settings, position: [f64; 2]| {
                QUERIES.into_iter().zip(position).for_each(|(key, value)| settings.set_clamped(key, 0, value));
            };
            let position = [self.query[0], self.query[1]];
            panel.add_custom_handle(QUERIES[0], position, ColorRole::Predictive, Rc::new(move_query));
        }
        self.add_points(&mut panel);
        let caption = Message::new("caption.prediction").with_argument(self.describe_query());
        panel.caption = caption.with_argument(self.prediction.format("estimate"));
        panel
    }

    pub fn describe_query(&self) -> Message {
        let key = if self.query.len() == 1 { "readout.prediction.one" } else { "readout.prediction.two" };
        Message::numbers(key, &self.query).with_argument(self.model.classes.names[1].clone())
    }

    /// An empty panel over the predictors. With one predictor, its y is the probability of class 1.
    fn create_input_panel(&self, id: &'static str, title: &'static str) -> Panel {
        let get_range = |index: usize| {
            let extent = self.model.standardizations[index].compute_extent(self.data, index + 1, SIMULATED_RADIUS);
            // The query may be dragged into the margin without changing the domain.
            extent.padded(0.1).union(Interval::from_center(self.query[index], 0.04 * extent.width()))
        };
        let (y_range, y_label) = if self.model.predictor_count() == 1 {
            let label = Message::new("axis.class-probability").with_argument(self.model.classes.names[1].clone());
            (Interval::UNIT.padded(0.08), label)
        } else {
            (get_range(1), self.names[2].clone())
        };
        let labels = [self.names[1].clone(), y_label];
        self.context.create_panel(id, PanelKind::Main, title, [get_range(0), y_range], labels)
    }

    fn add_points(&self, panel: &mut Panel) {
        let (columns, classes) = (&self.data.columns, &self.model.classes);
        let labels: Vec<u8> = columns[0][..self.row_count].iter().map(|&y| classes.classify(y) as u8).collect();
        let xs = &columns[1][..self.row_count];
        let ys: Vec<f64> = match columns.get(2) {
            Some(column) => column[..self.row_count].to_vec(),
            None => labels.iter().copied().map(f64::from).collect(),
        };
        let size_factor = if self.data.row_count() > 100 { 0.65 } else { 1.0 };
        for (class, style) in CLASS_STYLES.into_iter().enumerate() {
            panel.add_legend_entry(Shape::Dots, style, classes.names[class].clone());
            if self.row_count <= MAX_DOTS {
                let rows = (0..self.row_count).filter(|&row| usize::from(labels[row]) == class);
                let xy: Vec<f64> = rows.flat_map(|row| [xs[row], ys[row]]).collect();
                panel.add_dots(&xy, style.size(size_factor * style.size).opacity(0.85));
            }
        }
        if self.row_count > MAX_DOTS {
            let palette = [0, 1].map(|class| self.context.viewport.color(Some(class)));
            panel.add_scatter(self.context, [xs, &ys], Some(Colors::ByLabel { labels: &labels, palette: &palette }));
        }
        if let Some(row) = self.row_count.checked_sub(1).filter(|_| self.row_count < self.data.row_count()) {
            let style = Style::new(ColorRole::Text).variant(MarkVariant::Ring).opacity(0.6);
            panel.add_dots(&[xs[row], ys[row]], style.size(12.0 - 5.0 * self.step_fraction));
        }
        // With one predictor, a point is plotted at its response only if that equals its class.
        if columns.len() > 2 || classes.is_indicator() {
            let y = VerticalLayout::Column(if columns.len() > 2 { 2 } else { 0 });
            panel.enable_point_editing(PointLayout { x: 1, y, visible_count: self.row_count });
        }
    }

    fn add_probability_band(&self, panel: &mut Panel) {
        let draws = self.fit.select_draws(BAND_DRAW_COUNT);
        let band = Band::new(panel.domain()[0], &|x| self.model.compute_probabilities(&draws, &[x]));
        panel.add_area(band.to_polygon(), Style::POSTERIOR.opacity(0.18));
        panel.add_line(band.list_points(|estimate| estimate.mean), Style::PREDICTIVE.size(2.5));
    }

    fn add_probability_contours(&self, panel: &mut Panel) {
        let draws = self.fit.select_draws(CONTOUR_DRAW_COUNT);
        let [x, y] = panel.domain().map(|range| Axis { min: range.min, max: range.max, count: CONTOUR_GRID_SIDE });
        let grid = Grid { x, y };
        let probabilities = self.model.compute_probability_grid(&draws, grid);
        // The log odds are nearly linear, so that a coarse grid of them gives smooth contours.
        let to_log_odds = |probability: f64| libm::log(probability / (1.0 - probability).max(0.0)).clamp(-40.0, 40.0);
        let log_odds: Vec<f64> = probabilities.into_iter().map(to_log_odds).collect();
        let levels = PROBABILITY_LEVELS.map(to_log_odds);
        for (style, sign) in CLASS_STYLES.into_iter().zip([-1.0, 1.0]) {
            let values: Vec<f64> = log_odds.iter().map(|value| sign * value).collect();
            panel.fill_above_levels(&values, grid, &levels[2..], style.variant(MarkVariant::Plain).opacity(0.07));
        }
        let lines = contours(&log_odds, grid, &levels).unwrap_or_default();
        for (lines, probability) in lines.iter().zip(PROBABILITY_LEVELS) {
            let style = Style::PREDICTIVE.size(if probability == 0.5 { 2.0 } else { 1.0 });
            for line in lines {
                panel.add_line(line.clone(), style);
            }
            if let Some(line) = lines.iter().max_by_key(|line| line.len()) {
                let points = line.as_chunks::<2>().0;
                let positions = [9, 1, 8, 2, 7, 3, 5].map(|tenths| points[tenths * points.len() / 10]);
                panel.add_label(Message::numbers("percent", &[probability]), positions.as_flattened(), style);
            }
        }
    }
}

/// Adds the line on which the affine function `compute_log_odds` is 0.
fn add_boundary(panel: &mut Panel, compute_log_odds: &dyn Fn([f64; 2]) -> f64, style: Style) {
    let [x, y] = panel.domain();
    let corners = [[x.min, y.min], [x.max, y.min], [x.max, y.max], [x.min, y.max]];
    let mut xy = Vec::new();
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        let log_odds = Interval::new(compute_log_odds(from), compute_log_odds(to));
        if (log_odds.min > 0.0) != (log_odds.max > 0.0) {
            xy.extend([0, 1].map(|axis| Interval::new(from[axis], to[axis]).lerp(log_odds.inverse_lerp(0.0))));
        }
    }
    panel.add_line(xy, style);
}
