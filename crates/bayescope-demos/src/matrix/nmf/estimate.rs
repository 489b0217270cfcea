//! What a frame shows of a state: the posterior means of the two factors.

use std::rc::Rc;

use bayescope::latent::NmfState;

use super::matrix::{MAX_BIN_COUNT, Matrix, average_bins};
use crate::matrix::factors::Tables;

pub const TABLE_COUNT: usize = 4;

pub struct Estimate {
    pub matrix: Rc<Matrix>,
    /// Each has an equal number of entries for each component.
    basis: Vec<f64>,
    binned_activations: Vec<f64>,
    gallery_activations: Vec<f64>,
    /// The fraction of the total count that each component explains.
    pub fractions: Vec<f64>,
}

/// ⟨W⟩ and ⟨H⟩, each with a vector for each component. The likelihood does not fix a component's scale, so its basis
/// vector is scaled to sum to 1, and an activation is the count that the component contributes to a row.
pub fn compute_normalized_factors(state: &NmfState) -> [Vec<Vec<f64>>; 2] {
    let (mut basis, mut activations) = (state.compute_basis(), state.compute_activations());
    for (weights, activations) in basis.iter_mut().zip(&mut activations) {
        let total: f64 = weights.iter().sum();
        for weight in weights {
            *weight /= total;
        }
        for activation in activations {
            *activation *= total;
        }
    }
    [basis, activations]
}

pub fn compute_fractions(state: &NmfState) -> Vec<f64> {
    let totals = state.compute_component_totals();
    let total = totals.iter().sum::<f64>().max(1.0);
    totals.iter().map(|count| count / total).collect()
}

impl Estimate {
    pub fn compute_tables(matrix: &Matrix, state: &NmfState) -> Tables<TABLE_COUNT> {
        let [basis, activations] = compute_normalized_factors(state);
        let (mut binned_activations, mut gallery_activations) = (Vec::new(), Vec::new());
        for activations in activations {
            binned_activations.extend(average_bins(&activations, MAX_BIN_COUNT));
            gallery_activations.extend(matrix.gallery_rows.iter().map(|&row| activations[row]));
        }
        [basis.concat(), binned_activations, gallery_activations, compute_fractions(state)]
    }

    pub fn new(
        matrix: &Rc<Matrix>,
        [basis, binned_activations, gallery_activations, fractions]: Tables<TABLE_COUNT>,
    ) -> Self {
        Self { matrix: matrix.clone(), basis, binned_activations, gallery_activations, fractions }
    }

    pub fn component_count(&self) -> usize {
        self.fractions.len()
    }

    fn select_component<'a>(&self, table: &'a [f64], component: usize) -> &'a [f64] {
        let length = table.len() / self.component_count();
        &table[component * length..][..length]
    }

    pub fn get_basis(&self, component: usize) -> &[f64] {
        self.select_component(&self.basis, component)
    }

    pub fn get_binned_activations(&self, component: usize) -> &[f64] {
        self.select_component(&self.binned_activations, component)
    }

    /// The activation in the row `index` of the matrix's `gallery_rows`.
    pub fn get_gallery_activation(&self, component: usize, index: usize) -> f64 {
        self.select_component(&self.gallery_activations, component)[index]
    }

    /// The cosine of the angle between a component's basis vector and `spectrum`.
    pub fn compute_similarity(&self, component: usize, spectrum: &[f64]) -> f64 {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let basis = self.get_basis(component);
        dot(basis, spectrum) / (dot(basis, basis) * dot(spectrum, spectrum)).sqrt()
    }
}
