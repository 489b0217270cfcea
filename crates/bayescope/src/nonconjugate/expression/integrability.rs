//! A numerical test of whether a density over the plane has infinite mass in its tails.
//!
//! The mass between two concentric squares must fall as the squares grow. It is estimated from the highest ridge that
//! crosses each side, so a ridge that never decays is found however narrow it is.

use libm::log;

/// The number of intervals in the initial search along a side.
const GRID_SIZE: i32 = 32;
/// Enough halvings to reduce an interval of the largest square to rounding error.
const REFINEMENT_COUNT: u32 = 100;
/// The largest square has a half-width of 100 to this power.
const MAX_LEVEL: u32 = 6;
/// The least fall of the log mass between two squares that counts as a decay.
const MIN_LOG_DECAY: f64 = 0.1;

/// Whether the mass fails to fall between the two largest squares on which `log_density` does not overflow.
pub(super) fn has_infinite_tail_mass(log_density: &dyn Fn(f64, f64) -> f64) -> bool {
    let mut log_masses = (0..=MAX_LEVEL)
        .rev()
        .map(|level| estimate_log_mass(log_density, 100_u64.pow(level) as f64))
        .filter(|&log_mass| log_mass < f64::INFINITY);
    match (log_masses.next(), log_masses.next()) {
        (Some(outer), Some(inner)) => outer > inner - MIN_LOG_DECAY,
        _ => true,
    }
}

/// The log of the mass for each unit of log half-width, to within a small constant.
fn estimate_log_mass(log_density: &dyn Fn(f64, f64) -> f64, half_width: f64) -> f64 {
    let integrate_side = |side: u32| {
        let offset = if side < 2 { half_width } else { -half_width };
        let evaluate = |t| if side.is_multiple_of(2) { log_density(offset, t) } else { log_density(t, offset) };
        // `max` replaces NaN.
        estimate_log_integral(&|t| evaluate(t).max(f64::NEG_INFINITY), half_width)
    };
    log(half_width) + (0..4).map(integrate_side).fold(f64::NEG_INFINITY, f64::max)
}

/// The log of the height times the width of the highest peak from −`half_width` to `half_width`.
fn estimate_log_integral(log_density: &dyn Fn(f64) -> f64, half_width: f64) -> f64 {
    let (mut peak, mut height) = (0.0, f64::NEG_INFINITY);
    let mut try_position = |t: f64| {
        let value = log_density(t);
        if value > height && t.abs() <= half_width {
            (peak, height) = (t, value);
        }
        peak
    };
    let mut spacing = 2.0 * half_width / f64::from(GRID_SIZE);
    let mut best = (0..=GRID_SIZE).fold(0.0, |_, index| try_position(f64::from(index - GRID_SIZE / 2) * spacing));
    for _ in 0..REFINEMENT_COUNT {
        spacing *= 0.5;
        try_position(best - spacing);
        best = try_position(best + spacing);
    }
    if height.is_infinite() {
        return height;
    }
    let mut width = 2.0 * half_width;
    let is_within_peak = |t: f64| t.abs() <= half_width && log_density(t) >= height - 1.0;
    while width > 1e-30 && !is_within_peak(peak - width) && !is_within_peak(peak + width) {
        width *= 0.5;
    }
    // Bisection, since a factor of 2 would exceed the tolerance on the decay.
    let mut increment = width;
    for _ in 0..8 {
        increment *= 0.5;
        if is_within_peak(peak - width - increment) || is_within_peak(peak + width + increment) {
            width += increment;
        }
    }
    height + log(width)
}
