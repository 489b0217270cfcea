//! Highest-density regions of a Gaussian-gamma, or of a Dirichlet over three categories.
//!
//! A change of variables makes each a pair of independent coordinates. A small grid over those resolves the
//! distribution at any shape, poles included, where a grid over the plot domain would miss mass between its nodes.

use bayescope::{Dirichlet, GaussianGamma};
use bayescope_grid::{Axis, Grid, Polyline, filled_contours};
use libm::{exp, expm1, log1p};

use super::barycentric;
use super::ellipse::{LAYER_OPACITY, format_mass};
use super::grid_contours::merge_polygons;
use crate::frame::{Panel, Style};
use crate::interval::{Interval, PlotDomain};
use crate::message::Message;

const NODE_COUNT: usize = 48;
/// A quadrature axis ends where its marginal log density is this far below its mode.
const MAX_LOG_DENSITY_DROP: f64 = 12.0;

/// Maps an offset from a coordinate's mode to its marginal log density and its term in the joint one, both 0 at the
/// mode.
type LogDensityTerms<'a> = &'a dyn Fn(f64) -> [f64; 2];

/// Quadrature nodes for one coordinate, evenly spaced near its mode and exponentially spaced along a long tail.
struct QuadratureAxis {
    axis: Axis,
    scale: f64,
    /// Each node's mass, its term, and how much the term changes across its cell.
    nodes: Vec<[f64; 3]>,
}

impl QuadratureAxis {
    fn new(logs: LogDensityTerms) -> Self {
        let [low, high] = [-1.0, 1.0].map(|side: f64| {
            let bisect = |ends: Interval, _| match ends.lerp(0.5) {
                middle if logs(side * exp(middle))[0] > -MAX_LOG_DENSITY_DROP => Interval::new(middle, ends.max),
                middle => Interval::new(ends.min, middle),
            };
            exp((0..24).fold(Interval::new(-24.0, 6.5), bisect).min)
        });
        let scale = (0.4 * low.min(high)).min(0.8);
        let axis = Axis::new(-libm::asinh(low / scale), libm::asinh(high / scale), NODE_COUNT);
        let points = axis.points();
        let logs: Vec<_> = points.iter().map(|&x| logs(scale * libm::sinh(x))).collect();
        let node = |index: usize| {
            let change = logs[(index + 1).min(NODE_COUNT - 1)][1] - logs[index.saturating_sub(1)][1];
            [exp(logs[index][0]) * libm::cosh(points[index]), logs[index][1], change / 2.0]
        };
        Self { axis, scale, nodes: (0..NODE_COUNT).map(node).collect() }
    }

    fn is_interior(&self, x: f64) -> bool {
        x > self.axis.min && x < self.axis.max
    }

    fn to_offset(&self, x: f64) -> f64 {
        self.scale * libm::sinh(x)
    }
}

/// For a beta variable x at an offset `d` in log odds from `p`: ln (x / p) and ln ((1 − x) / (1 − p)).
fn compute_beta_log_ratios(p: f64, d: f64) -> [f64; 2] {
    [-log1p((1.0 - p) * expm1(-d)), -log1p(p * expm1(d))]
}

/// Closed contours for each mass, from the innermost to the outermost. A uniform density has none.
pub struct HighestDensityRegions(Vec<Region>);

struct Region {
    mass: f64,
    rings: Vec<Polyline>,
    /// The vertices of `rings` that are not on the boundary of the support: the candidate label positions.
    contour: Vec<[f64; 2]>,
}

impl HighestDensityRegions {
    /// With μ on the x axis and λ on the y axis.
    pub fn gaussian_gamma(distribution: &GaussianGamma, masses: &[f64]) -> Self {
        let shape = distribution.shape();
        let center = distribution.precision_marginal().mean();
        let gamma = |d: f64| [0.0, 0.5].map(|exponent_offset| shape * (d - expm1(d)) - exponent_offset * d);
        Self::new([&|z| [-0.5 * z * z; 2], &gamma], masses, &|z, d| {
            let precision = center * exp(d);
            [distribution.mean() + z / (distribution.beta() * precision).sqrt().max(1e-150), precision]
        })
    }

    /// For three categories, in the coordinates of the simplex plot.
    pub fn dirichlet(distribution: &Dirichlet, masses: &[f64]) -> Self {
        let [a, b, c] = *distribution.alpha() else { return Self(Vec::new()) };
        // Stick-breaking coordinates: the third proportion, and the first as a fraction of the remainder.
        let third = c / (a + b + c);
        let fraction = a / (a + b);
        let beta = |p: f64, shapes: [f64; 2], exponent_offset: f64, d: f64| {
            let [x, rest] = compute_beta_log_ratios(p, d);
            [shapes[0] * x + shapes[1] * rest, (shapes[0] - 1.0) * x + (shapes[1] - exponent_offset) * rest]
        };
        let axis_terms: [LogDensityTerms; 2] =
            [&|d| beta(fraction, [a, b], 1.0, d), &|d| beta(third, [c, a + b], 2.0, d)];
        Self::new(axis_terms, masses, &|d, e| {
            let [fraction, third] = [(fraction, d), (third, e)].map(|(p, d)| p / (p + (1.0 - p) * exp(-d)));
            barycentric::to_cartesian(&[fraction * (1.0 - third), (1.0 - fraction) * (1.0 - third), third])
        })
    }

    fn new(logs: [LogDensityTerms; 2], masses: &[f64], to_plot_coordinates: &dyn Fn(f64, f64) -> [f64; 2]) -> Self {
        let [x, y] = logs.map(QuadratureAxis::new);
        let mut values = Vec::with_capacity(NODE_COUNT * NODE_COUNT);
        for row in &y.nodes {
            values.extend(x.nodes.iter().map(|node| node[1] + row[1]));
        }
        let levels = compute_levels(&x, &y, &values, masses);
        let rings = filled_contours(&values, Grid { x: x.axis, y: y.axis }, &levels).unwrap_or_default();
        let region = |(&mass, mut rings): (&f64, Vec<Polyline>)| {
            let mut contour = Vec::new();
            for point in rings.iter_mut().flat_map(|ring| ring.as_chunks_mut::<2>().0) {
                let is_inner = x.is_interior(point[0]) && y.is_interior(point[1]);
                *point = to_plot_coordinates(x.to_offset(point[0]), y.to_offset(point[1]));
                contour.extend(is_inner.then_some(*point));
            }
            Region { mass, rings, contour }
        };
        Self(masses.iter().zip(rings).map(region).collect())
    }

    /// The bounding box of every contour.
    pub fn bounds(&self) -> PlotDomain {
        let points = self.0.iter().flat_map(|region| &region.rings).flat_map(|ring| ring.as_chunks::<2>().0);
        points.fold([Interval::EMPTY; 2], |[x, y], point| [x.including(point[0]), y.including(point[1])])
    }

    /// The closed path of every contour.
    pub fn into_paths(self) -> Vec<Vec<f64>> {
        self.0.into_iter().flat_map(|region| region.rings).collect()
    }

    pub fn is_flat(&self) -> bool {
        self.0.is_empty()
    }
}

/// The log density threshold for each of `masses`. Each cell's mass is spread over the range of values that it spans,
/// so that thresholds are continuous in the parameters.
fn compute_levels(x: &QuadratureAxis, y: &QuadratureAxis, values: &[f64], masses: &[f64]) -> Vec<f64> {
    const BIN_COUNT: usize = 4096;
    let range = Interval::from_values(values).padded(0.25);
    if !(range.width() > 1e-9 && range.width().is_finite()) {
        return Vec::new();
    }
    let per_bin = BIN_COUNT as f64 / range.width();
    let mut changes = vec![0.0; BIN_COUNT + 2];
    let mut total = 0.0;
    for row in &y.nodes {
        for node in &x.nodes {
            let center = (range.max - node[1] - row[1]) * per_bin;
            let half_width =
                (0.5 * per_bin * (node[2] * node[2] + row[2] * row[2]).sqrt()).clamp(0.05, BIN_COUNT as f64 / 8.0);
            let mass = node[0] * row[0];
            total += mass;
            let rate = mass / (2.0 * half_width);
            let (from, to) = (center - half_width, center + half_width);
            let (first, last) = (from as usize, to as usize);
            let first_fraction = from - first as f64;
            let last_fraction = to - last as f64;
            changes[first] += rate * (1.0 - first_fraction);
            changes[first + 1] += rate * first_fraction;
            changes[last] -= rate * (1.0 - last_fraction);
            changes[last + 1] -= rate * last_fraction;
        }
    }
    let mut levels = Vec::new();
    let mut in_bin = 0.0;
    let mut above = 0.0;
    for (bin, change) in changes.iter().enumerate() {
        in_bin += change / total;
        while let Some(mass) = masses.get(levels.len()).filter(|&&mass| mass <= above + in_bin) {
            levels.push(range.max - (bin as f64 + (mass - above) / in_bin) / per_bin);
        }
        above += in_bin;
    }
    levels
}

impl Panel {
    /// Makes the tooltip give the joint density of the mean and the precision at the pointer.
    pub fn set_gaussian_gamma_tooltip(&mut self, distribution: GaussianGamma) {
        self.set_tooltip(move |[mean, precision], _| {
            vec![Message::numbers("probe.density", &[libm::exp(distribution.log_density(mean, precision))])]
        });
    }

    pub fn add_region_outlines(&mut self, regions: &HighestDensityRegions, style: Style) {
        regions.0.iter().flat_map(|region| &region.rings).for_each(|ring| self.add_line(ring.clone(), style));
    }

    pub fn add_filled_regions(&mut self, regions: &HighestDensityRegions, style: Style) {
        for Region { rings, .. } in &regions.0 {
            self.add_area(merge_polygons(rings), style.opacity(LAYER_OPACITY * style.opacity));
        }
        self.add_region_outlines(regions, style.size(1.0).opacity(0.75 * style.opacity));
    }

    /// Labels each contour with its mass. Call it last, so that labels lie over other marks.
    pub fn label_regions(&mut self, regions: &HighestDensityRegions, style: Style) {
        // The smallest contour in which a label clears the mark at the center.
        const MIN_EXTENT_PIXELS: f64 = 30.0;
        let pixel = self.pixel_size();
        for Region { mass, contour, .. } in &regions.0 {
            let visible = contour.iter().filter(|&&point| self.contains(point));
            // The contour's extreme point in each of these directions.
            let positions =
                [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]].map(|[dx, dy]| {
                    let project = |point: &[f64; 2]| dx * point[0] / pixel[0] + dy * point[1] / pixel[1];
                    *visible
                        .clone()
                        .reduce(|a, b| if project(b) > project(a) { b } else { a })
                        .unwrap_or(&[f64::NAN; 2])
                });
            let extent =
                [(positions[2][0] - positions[3][0]) / pixel[0], (positions[0][1] - positions[1][1]) / pixel[1]];
            if extent[0].min(extent[1]) >= MIN_EXTENT_PIXELS {
                self.add_label(format_mass(*mass), positions.as_flattened(), Style::new(style.role));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::CREDIBLE_LEVELS;
    use super::*;

    const SAMPLE_COUNT: usize = 6000;

    fn contains_point(rings: &[Polyline], [x, y]: [f64; 2]) -> bool {
        let crosses = |edge: &&[[f64; 2]]| {
            let ([x0, y0], [x1, y1]) = (edge[0], edge[1]);
            (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
        };
        rings.iter().flat_map(|ring| ring.as_chunks::<2>().0.windows(2)).filter(crosses).count() % 2 == 1
    }

    /// The tolerance is four standard errors, which a correct result exceeds once in 16,000 comparisons.
    fn assert_masses(regions: &HighestDensityRegions, sample_point: &mut dyn FnMut() -> [f64; 2], case: &[f64]) {
        let samples: Vec<_> = (0..SAMPLE_COUNT).map(|_| sample_point()).collect();
        assert_eq!(regions.0.len(), CREDIBLE_LEVELS.len(), "{case:?}");
        for Region { mass, rings, .. } in &regions.0 {
            let coverage =
                samples.iter().filter(|&&point| contains_point(rings, point)).count() as f64 / SAMPLE_COUNT as f64;
            assert!(
                (coverage - mass).abs() < 4.0 * (mass * (1.0 - mass) / SAMPLE_COUNT as f64).sqrt(),
                "{case:?}: {coverage} for {mass}"
            );
        }
    }

    #[test]
    fn gaussian_gamma_regions_have_nominal_coverage() {
        let mut rng = crate::random::auxiliary_rng(1);
        for case @ [mean, beta, shape, rate] in
            [[0.0, 1.0, 1.0, 1.0], [25.0, 101.0, 51.0, 5e3], [3.0, 0.01, 0.3, 2.0], [1e9, 1e6, 1e12, 1e14]]
        {
            let distribution = GaussianGamma::new(mean, beta, shape, rate).unwrap();
            assert_masses(
                &HighestDensityRegions::gaussian_gamma(&distribution, &CREDIBLE_LEVELS),
                &mut || distribution.sample(&mut rng),
                &case,
            );
        }
    }

    #[test]
    fn dirichlet_regions_have_nominal_coverage() {
        let mut rng = crate::random::auxiliary_rng(2);
        for alpha in [[1.0, 2.0, 1.0], [31.0, 51.0, 21.0], [0.5; 3], [0.4, 9.0, 2.0], [1.0, 1.0, 1e6], [1e12; 3]] {
            let distribution = Dirichlet::new(alpha.to_vec()).unwrap();
            let mut sample_point = || barycentric::to_cartesian(&distribution.sample(&mut rng));
            assert_masses(
                &HighestDensityRegions::dirichlet(&distribution, &CREDIBLE_LEVELS),
                &mut sample_point,
                &alpha,
            );
        }
        assert!(HighestDensityRegions::dirichlet(&Dirichlet::new(vec![1.0; 3]).unwrap(), &CREDIBLE_LEVELS).is_flat());
    }
}
