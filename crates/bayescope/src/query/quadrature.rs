//! Adaptive Gauss–Kronrod quadrature over the real line, with small relative error however small the integral.

/// The positive nodes of the 15-point Kronrod rule, each with its weight and its weight in the 7-point Gauss rule.
const NODES: [[f64; 3]; 7] = [
    [0.991_455_371_120_812_6, 0.022_935_322_010_529_224, 0.0],
    [0.949_107_912_342_758_5, 0.063_092_092_629_978_56, 0.129_484_966_168_869_7],
    [0.864_864_423_359_769_1, 0.104_790_010_322_250_19, 0.0],
    [0.741_531_185_599_394_5, 0.140_653_259_715_525_92, 0.279_705_391_489_276_64],
    [0.586_087_235_467_691_1, 0.169_004_726_639_267_9, 0.0],
    [0.405_845_151_377_397_2, 0.190_350_578_064_785_42, 0.381_830_050_505_118_9],
    [0.207_784_955_007_898_48, 0.204_432_940_075_298_89, 0.0],
];
/// The Kronrod and Gauss weights of the node at 0.
const CENTER_WEIGHTS: [f64; 2] = [0.209_482_141_084_727_82, 0.417_959_183_673_469_4];
/// The tolerance on the relative error of the Gauss rule. That of the Kronrod rule is thousands of times smaller.
const TOLERANCE: f64 = 1e-6;
/// A segment beyond every feature that adds less than this fraction of the integral is the last in its direction.
const NEGLIGIBLE_FRACTION: f64 = 1e-14;
/// An integrand that is 0 everywhere up to this distance from the origin has underflowed.
const UNDERFLOW_DISTANCE: f64 = 800.0;
const MAX_SEGMENTS_PER_DIRECTION: usize = 100;
const MAX_BISECTIONS: usize = 100;

/// A peak or a step of the integrand.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub center: f64,
    pub width: f64,
}

#[derive(Clone, Copy)]
struct Segment {
    start: f64,
    end: f64,
    integral: f64,
    error: f64,
}

impl Segment {
    fn new(integrand: &dyn Fn(f64) -> f64, start: f64, end: f64) -> Self {
        let (center, half_width) = (start.midpoint(end), 0.5 * (end - start).abs());
        let at_center = integrand(center);
        let [mut kronrod, mut gauss] = CENTER_WEIGHTS.map(|weight| weight * at_center);
        for [node, kronrod_weight, gauss_weight] in NODES {
            let sum = integrand(center - half_width * node) + integrand(center + half_width * node);
            kronrod += kronrod_weight * sum;
            gauss += gauss_weight * sum;
        }
        Self { start, end, integral: half_width * kronrod, error: half_width * (kronrod - gauss).abs() }
    }
}

/// The integral of a non-negative `integrand` that decays at least exponentially beyond its `features`. It
/// must be smooth, except at `kink`.
pub(super) fn integrate(integrand: &dyn Fn(f64) -> f64, features: [Feature; 2], kink: Option<f64>) -> f64 {
    let mut segments = cover_real_line(integrand, features, kink);
    let sum = |segments: &[Segment], term: fn(&Segment) -> f64| segments.iter().map(term).sum::<f64>();
    for _ in 0..MAX_BISECTIONS {
        if sum(&segments, |s| s.error) <= TOLERANCE * sum(&segments, |s| s.integral) + f64::MIN_POSITIVE {
            break;
        }
        let Some(worst) = segments.iter_mut().max_by(|a, b| a.error.total_cmp(&b.error)) else { break };
        let Segment { start, end, .. } = *worst;
        *worst = Segment::new(integrand, start, start.midpoint(end));
        segments.push(Segment::new(integrand, start.midpoint(end), end));
    }
    sum(&segments, |s| s.integral)
}

/// Segments outward from the narrower feature, whose lengths grow with their distance from both features.
fn cover_real_line(integrand: &dyn Fn(f64) -> f64, features: [Feature; 2], kink: Option<f64>) -> Vec<Segment> {
    let origin = features[usize::from(features[1].width < features[0].width)].center;
    let mut segments = Vec::new();
    let mut total = 0.0;
    for direction in [1.0, -1.0] {
        let mut start = origin;
        for _ in 0..MAX_SEGMENTS_PER_DIRECTION {
            let mut length = f64::INFINITY;
            let mut is_beyond_features = true;
            for Feature { center, width } in features {
                let distance_past = direction * (start - center);
                length = length.min((3.0 * width).max(distance_past).max(-0.5 * distance_past));
                // Heavy tails give a feature a mirror image on the other side of the first one.
                let is_past_mirror = (start - features[0].center).abs() > (center - features[0].center).abs();
                is_beyond_features &= distance_past > width && is_past_mirror;
            }
            let end = start + direction * length;
            let enclosed_kink = kink.filter(|&kink| kink > start.min(end) && kink < start.max(end));
            let segment = Segment::new(integrand, start, enclosed_kink.unwrap_or(end));
            is_beyond_features &= enclosed_kink.is_none();
            segments.push(segment);
            total += segment.integral;
            start = segment.end;
            let has_underflowed = total == 0.0 && start.abs() > UNDERFLOW_DISTANCE;
            if is_beyond_features && (segment.integral < NEGLIGIBLE_FRACTION * total || has_underflowed) {
                break;
            }
        }
    }
    segments
}
