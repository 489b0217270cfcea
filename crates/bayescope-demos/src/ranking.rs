//! The index of the maximum of some numbers, and their order.

use bayescope::latent::MAX_STATES;

/// The indices of `keys` by ascending key, with ties in index order, and then zeros.
pub fn sort_indices(keys: &[f64]) -> [u8; MAX_STATES] {
    let mut order = [0; MAX_STATES];
    for (index, key) in keys.iter().enumerate() {
        let is_earlier = |&other: &usize| keys[other].total_cmp(key).then(other.cmp(&index)).is_lt();
        order[(0..keys.len()).filter(is_earlier).count()] = index as u8;
    }
    order
}

/// The index of the first of the largest `values`, or 0 if there are none.
pub fn find_max_index(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}
