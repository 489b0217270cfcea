//! The density levels whose contours enclose given masses.

/// Values are first bucketed by the high bits of their representation: 128 bins for each factor of two.
const BIN_SHIFT: u32 = 45;
const BIN_COUNT: usize = 4096;

/// For each of `masses`, the highest level such that the values above it sum to that fraction of `total`.
///
/// `total` is `1.0 / grid.cell_area()` for a density that reaches beyond its grid; `None` takes the sum of the values.
/// Only finite, positive values count. Where they cannot sum to a mass, its level is 0.
///
/// ```
/// let levels = bayescope_grid::mass_levels(&[1.0, 6.0, 3.0], &[0.5, 0.8], None);
/// assert_eq!(levels, [6.0_f64.next_down(), 3.0_f64.next_down()]);
/// ```
pub fn mass_levels(values: &[f64], masses: &[f64], total: Option<f64>) -> Vec<f64> {
    let iter_positive = || values.iter().copied().filter(|&value| value > 0.0 && value < f64::INFINITY);
    let top_bin = iter_positive().map(f64::to_bits).max().unwrap_or(0) >> BIN_SHIFT;
    let find_bin = |value: f64| ((top_bin - (value.to_bits() >> BIN_SHIFT)) as usize).min(BIN_COUNT - 1);
    let mut sums = vec![0.0; BIN_COUNT];
    for value in iter_positive() {
        sums[find_bin(value)] += value;
    }
    let total = total.unwrap_or_else(|| sums.iter().sum());

    let find_level = |mass: &f64| {
        let mut remaining_mass = mass * total;
        for (bin, &sum) in sums.iter().enumerate() {
            if sum > 0.0 && sum >= remaining_mass {
                return select_threshold(
                    iter_positive().filter(|&value| find_bin(value) == bin).collect(),
                    remaining_mass,
                )
                .next_down();
            }
            remaining_mass -= sum;
        }
        0.0
    };
    masses.iter().map(find_level).collect()
}

/// The greatest threshold such that the `values` at or above it sum to at least `remaining_mass`, by quickselect.
fn select_threshold(mut values: Vec<f64>, mut remaining_mass: f64) -> f64 {
    let mut threshold = 0.0;
    while let Some(&pivot) = values.get(values.len() / 2) {
        let mass_above: f64 = values.iter().filter(|&&value| value > pivot).sum();
        if mass_above > 0.0 && mass_above >= remaining_mass {
            values.retain(|&value| value > pivot);
            continue;
        }
        threshold = pivot;
        remaining_mass -= mass_above + values.iter().filter(|&&value| value == pivot).sum::<f64>();
        if remaining_mass <= 0.0 {
            break;
        }
        values.retain(|&value| value < pivot);
    }
    threshold
}
