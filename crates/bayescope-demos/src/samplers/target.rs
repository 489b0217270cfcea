//! The target density, and its values on a grid.

use std::rc::Rc;

use bayescope::nonconjugate::{Expression, SyntaxError, SyntaxErrorKind};
use bayescope::sampler::LogDensity;
use bayescope_grid::{Axis, Grid};
use bayescope_scene::Message;
use bayescope_scene::interval::{Interval, PlotDomain, pad_domain};
use bayescope_scene::parameter::settings::Settings;

use super::parameters::{EXPRESSION, TARGET};
use crate::monte_carlo::mark_cache::MarkCache;
use crate::sampler_messages::describe_error;

pub const TARGET_LABELS: &[&str] =
    &["target.gaussian", "target.banana", "target.funnel", "target.ring", "target.two-modes", "target.typed"];

/// Each built-in log density, and the x and y ranges of its plot.
const BUILTIN_TARGETS: [(&str, [f64; 4]); 5] = [
    ("-(x^2 - 1.9*x*y + y^2) / 0.195", [-3.4, 3.4, -3.4, 3.4]),
    ("-x^2/2 - 2*(y - x^2/3 + 1)^2", [-3.5, 3.5, -2.7, 2.9]),
    ("-y^2/8 - y/2 - x^2*exp(-y)/2", [-8.0, 8.0, -6.0, 6.0]),
    ("-8*(sqrt(x^2 + y^2) - 2.5)^2", [-3.6, 3.6, -3.6, 3.6]),
    ("log(exp(-2*(x - 2.5)^2) + exp(-2*(x + 2.5)^2)) - y^2", [-4.4, 4.4, -2.8, 2.8]),
];
const GRID_SIDE: usize = 121;
const SEARCH_GRID_SIDE: usize = 61;
/// The plot of a typed target covers the log densities within this distance of the maximum.
const LOG_DENSITY_RANGE: f64 = 7.0;

pub struct Target {
    pub text: String,
    pub expression: Rc<Expression>,
    pub domain: PlotDomain,
    pub grid: Grid,
    /// Normalized over `grid`, which extends beyond `domain`.
    pub densities: Vec<f64>,
    pub contours: MarkCache,
}

pub fn is_typed(settings: &Settings) -> bool {
    settings.integer(TARGET) == BUILTIN_TARGETS.len()
}

impl Target {
    /// Returns `previous` if it has the same expression.
    pub fn from_settings(settings: &Settings, previous: Option<&Rc<Self>>) -> Result<Rc<Self>, Message> {
        let typed_text = settings.text(EXPRESSION);
        Expression::parse(&typed_text).map_err(describe_syntax_error)?;
        let builtin = BUILTIN_TARGETS.get(settings.integer(TARGET));
        let text = builtin.map_or(typed_text, |builtin| builtin.0.into());
        if let Some(previous) = previous.filter(|previous| previous.text == text) {
            return Ok(previous.clone());
        }
        let expression = Rc::new(Expression::parse(&text).map_err(describe_syntax_error)?);
        expression.check_proper().map_err(describe_error)?;
        let domain = match builtin {
            Some(&(_, [left, right, bottom, top])) => [Interval::new(left, right), Interval::new(bottom, top)],
            None => find_domain(&expression).ok_or(Message::new("problem.finite-density"))?,
        };
        let grid = create_grid(pad_domain(domain, 0.25), GRID_SIDE);
        let (mut densities, max) = evaluate_grid(&expression, grid).ok_or(Message::new("problem.finite-density"))?;
        for value in &mut densities {
            *value = libm::exp(*value - max);
        }
        let mass = densities.iter().sum::<f64>() * grid.cell_area();
        for value in &mut densities {
            *value /= mass;
        }
        Ok(Rc::new(Self { text, expression, domain, grid, densities, contours: MarkCache::default() }))
    }
}

fn create_grid(domain: PlotDomain, side: usize) -> Grid {
    let [x, y] = domain.map(|range| Axis::new(range.min, range.max, side));
    Grid { x, y }
}

/// The log densities and their maximum, unless none is finite.
fn evaluate_grid(expression: &Expression, grid: Grid) -> Option<(Vec<f64>, f64)> {
    let xs = grid.x.points();
    let mut values = Vec::with_capacity(grid.size());
    for y in grid.y.points() {
        values.extend(xs.iter().map(|&x| expression.evaluate(x, y)));
    }
    let max = Interval::from_values(&values).max;
    max.is_finite().then_some((values, max))
}

/// Repeatedly fits a grid to the region of high density. An axis grows where that region reaches its end.
fn find_domain(expression: &Expression) -> Option<PlotDomain> {
    let mut domain = [Interval::from_center(0.0, 10.0); 2];
    let mut fitted = None;
    for _ in 0..16 {
        let grid = create_grid(domain, SEARCH_GRID_SIDE);
        let Some((values, max)) = evaluate_grid(expression, grid) else {
            domain = pad_domain(domain, 1.0);
            continue;
        };
        let mut indices = [Interval::EMPTY; 2];
        for index in (0..values.len()).filter(|&index| values[index] >= max - LOG_DENSITY_RANGE) {
            indices[0] = indices[0].including((index % SEARCH_GRID_SIDE) as f64);
            indices[1] = indices[1].including((index / SEARCH_GRID_SIDE) as f64);
        }
        let last = (SEARCH_GRID_SIDE - 1) as f64;
        domain = [0, 1].map(|axis| {
            let Interval { min, max } = indices[axis];
            let start = if min == 0.0 { -2.0 } else { (min - 2.0) / last };
            let end = if max == last { 3.0 } else { (max + 2.0) / last };
            Interval::new(domain[axis].lerp(start), domain[axis].lerp(end)).to_axis_range()
        });
        fitted = Some(domain);
    }
    fitted
}

fn describe_syntax_error(error: SyntaxError) -> Message {
    let key = match error.kind {
        SyntaxErrorKind::TooLong => "syntax.too-long",
        SyntaxErrorKind::ExpectedOperand => "syntax.operand",
        SyntaxErrorKind::ExpectedOperator => "syntax.operator",
        SyntaxErrorKind::ExpectedOpeningParenthesis => "syntax.opening-parenthesis",
        SyntaxErrorKind::UnclosedParenthesis => "syntax.unclosed",
        SyntaxErrorKind::UnmatchedParenthesis => "syntax.unmatched",
        SyntaxErrorKind::UnknownName => "syntax.name",
        SyntaxErrorKind::InvalidNumber => "syntax.number",
    };
    Message::numbers("problem.syntax", &[error.position as f64 + 1.0]).with_argument(key.into())
}
