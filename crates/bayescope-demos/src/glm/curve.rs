//! The response against one predictor, with the fitted curve at the query's values of the others.

use bayescope::nonconjugate::Likelihood;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{Dataset, Message, Panel, PanelKind, Shape, Style};

use super::design::{Design, Factor};
use super::fit::Outcome;
use super::prediction::{Prediction, Query};
use crate::monte_carlo::estimate::{Estimate, Orientation};

const GRID_POINT_COUNT: u32 = 25;
const EXPECTED_BAND: Style = Style::POSTERIOR.opacity(0.25);
const NEXT_BAND: Style = Style::PREDICTIVE.opacity(0.14);

/// The plotted position of each row.
pub struct Scatter {
    column: usize,
    xs: Vec<f64>,
    ys: Vec<f64>,
    labels: [Message; 2],
    level_names: Vec<Message>,
    /// The x of the query.
    query_x: f64,
    x_range: Interval,
    y_range: Interval,
    pub is_editable: bool,
}

impl Scatter {
    /// `column` is the predictor along x. If it is 0, x is the row number.
    pub fn new(data: &Dataset, design: Option<&Design>, column: usize, query: &Query) -> Self {
        let factor = design.and_then(|design| design.find_factor(column));
        let compute_x = |row: usize| match factor {
            // The golden ratio spreads the rows of a level evenly.
            Some(factor) => {
                factor.find_level(data.columns[column][row]) as f64 + 0.4 * (row as f64 * 0.618).fract() - 0.2
            }
            None if column == 0 => row as f64 + 1.0,
            None => data.columns[column][row],
        };
        let compute_y =
            |row: usize| data.columns[0][row] / design.map_or(1.0, |design| design.get_trials(row).max(1.0));
        let xs: Vec<f64> = (0..data.row_count()).map(compute_x).collect();
        let query_x = factor.map_or(query.row[column], |factor| factor.find_level(query.row[column]) as f64);
        // Cleared data keep the extents of the data that they replaced.
        let compute_range = |values: &[f64], column: usize| {
            let kept = data.summary.as_ref().map_or(Interval::EMPTY, |_| data.extents()[column]);
            Interval::from_values(values).union(kept).to_axis_range()
        };
        let extent = compute_range(&xs, column);
        let x_label = if column == 0 { "axis.row".into() } else { data.names[column].clone() };
        let y_label = match design.map(|design| design.likelihood) {
            Some(Likelihood::Binomial) => Message::new("axis.per-trial").with_argument(data.names[0].clone()),
            _ => get_response_name(data),
        };
        let ys: Vec<f64> = (0..data.row_count()).map(compute_y).collect();
        Self {
            column,
            y_range: compute_range(&ys, 0),
            ys,
            xs,
            labels: [x_label, y_label],
            level_names: factor.map_or_else(Vec::new, |factor| factor.names.clone()),
            query_x,
            x_range: match factor {
                Some(Factor { levels, .. }) => Interval::new(-0.5, levels.len() as f64 - 0.5),
                None if column == 0 => extent.padded(0.05),
                None => extent.including(query_x).padded(0.05),
            },
            is_editable: false,
        }
    }
}

/// The response's name, with the label that counts as 1 if it has two.
pub fn get_response_name(data: &Dataset) -> Message {
    match data.list_labels(0)[..] {
        [_, label] => {
            Message::new("term.outcome").with_argument(data.names[0].clone()).with_argument(Message::literal(label))
        }
        _ => data.names[0].clone(),
    }
}

struct CurvePoint {
    x: f64,
    expected: Estimate,
    next: Estimate,
    /// The expected response at each replicate's draw.
    samples: Vec<f64>,
}

pub struct Curve(Vec<CurvePoint>);

impl Curve {
    /// `factor` is that of the scatter's column in the current model, which `outcome` need not be of.
    pub fn new(outcome: &Outcome, scatter: &Scatter, factor: Option<&Factor>, query: &Query) -> Self {
        let compute_point = |x: f64, value: f64| {
            let mut query = query.clone();
            query.row[scatter.column] = value;
            let predicted = query.predict(&outcome.regression, &outcome.thinned_draws);
            let samples = query.predict(&outcome.regression, &outcome.replicate_draws).means;
            let summarize = |draws: &[f64]| Estimate::from_draws(draws).scale_by(1.0 / predicted.trials);
            let samples = samples.iter().map(|mean| mean / predicted.trials).collect();
            CurvePoint { x, expected: summarize(&predicted.means), next: summarize(&predicted.responses), samples }
        };
        let grid =
            (0..GRID_POINT_COUNT).map(|index| scatter.x_range.lerp(f64::from(index) / f64::from(GRID_POINT_COUNT - 1)));
        Self(match factor {
            Some(factor) => {
                (0..).zip(&factor.levels).map(|(index, &level)| compute_point(index.into(), level)).collect()
            }
            None => grid.map(|x| compute_point(x, x)).collect(),
        })
    }

    fn trace_line(&self, get_y: &dyn Fn(&CurvePoint) -> f64) -> Vec<f64> {
        self.0.iter().flat_map(|point| [point.x, get_y(point)]).collect()
    }

    fn trace_band(&self, get_interval: &dyn Fn(&CurvePoint) -> Interval) -> Vec<f64> {
        let mut xy = self.trace_line(&|point| get_interval(point).min);
        xy.extend(self.0.iter().rev().flat_map(|point| [point.x, get_interval(point).max]));
        xy
    }
}

pub struct FittedCurve<'a> {
    pub design: &'a Design,
    pub curve: &'a Curve,
    pub pinned: Option<&'a Curve>,
    pub prediction: &'a Prediction,
    /// The replicate whose curve is drawn.
    pub replicate_index: usize,
}

pub fn draw_curve(context: &RenderContext, scatter: &Scatter, fitted: Option<&FittedCurve>) -> Panel {
    let mut y_range = scatter.y_range;
    if let Some(FittedCurve { curve, prediction, .. }) = fitted {
        let ends = curve.0.iter().flat_map(|point| [point.next.interval.min, point.next.interval.max]);
        let limits = y_range.padded(0.25);
        y_range = ends.fold(y_range, |range, end| range.including(limits.clamp(end)));
        y_range = y_range.including(prediction.expected.mean / prediction.trials);
    }
    let domain = [scatter.x_range, y_range.padded(0.05)];
    let mut panel = context.create_panel("data", PanelKind::Main, "panel.fit", domain, scatter.labels.clone());
    panel.x.names.clone_from(&scatter.level_names);
    if scatter.column == 0 {
        panel.x.ticks = Ticks::Integer;
    }
    if let Some(fitted) = fitted {
        add_fit(&mut panel, scatter, fitted);
    }
    panel.add_scatter(context, [&scatter.xs, &scatter.ys], None);
    if let Some(FittedCurve { prediction, design, .. }) = fitted {
        let marked = if design.likelihood == Likelihood::Bernoulli { prediction.expected } else { prediction.next };
        if scatter.column > 0 {
            let styles = [Style::PREDICTIVE.size(2.0), Style::PREDICTIVE.size(4.5)];
            marked.scale_by(1.0 / prediction.trials).draw(&mut panel, Orientation::Vertical, scatter.query_x, styles);
        }
        let has_others = design.terms.iter().any(|term| term.column != scatter.column);
        panel.caption = Message::new(if has_others { "caption.held" } else { "plain" })
            .with_argument(prediction.describe_prediction(design.likelihood, &get_response_name(&design.data)));
    }
    if scatter.is_editable {
        let visible_count = scatter.xs.len();
        panel.enable_point_editing(PointLayout { x: scatter.column, y: VerticalLayout::Column(0), visible_count });
    }
    panel
}

fn add_fit(panel: &mut Panel, scatter: &Scatter, fitted: &FittedCurve) {
    let FittedCurve { design, curve, pinned, replicate_index, .. } = *fitted;
    // The interval of a new binary response is nearly always 0 to 1.
    let shows_next = design.likelihood != Likelihood::Bernoulli;
    if scatter.level_names.is_empty() {
        if shows_next {
            panel.add_area(curve.trace_band(&|point| point.next.interval), NEXT_BAND);
        }
        panel.add_area(curve.trace_band(&|point| point.expected.interval), EXPECTED_BAND);
        panel.add_line(curve.trace_line(&|point| point.samples[replicate_index]), Style::SAMPLE.opacity(0.6));
        panel.add_line(curve.trace_line(&|point| point.expected.mean), Style::POSTERIOR.size(2.2));
        if let Some(pinned) = pinned {
            panel.add_line(pinned.trace_line(&|point| point.expected.mean), Style::PINNED);
        }
    } else {
        for CurvePoint { x, expected, next, .. } in &curve.0 {
            let trace_bar = |interval: Interval| vec![x - 0.3, interval.min, x + 0.3, interval.max];
            if shows_next {
                panel.add_bars(trace_bar(next.interval), NEXT_BAND);
            }
            panel.add_bars(trace_bar(expected.interval), EXPECTED_BAND);
            panel.add_line(vec![x - 0.3, expected.mean, x + 0.3, expected.mean], Style::POSTERIOR.size(2.2));
        }
        if let Some(pinned) = pinned {
            panel.add_dots(&pinned.trace_line(&|point| point.expected.mean), Style::PINNED_MARK);
        }
    }
    panel.add_legend_entry(Shape::Area, EXPECTED_BAND, "legend.expected");
    if shows_next {
        panel.add_legend_entry(Shape::Area, NEXT_BAND, "legend.next");
    }
    if pinned.is_some() {
        panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned");
    }
}
