//! The construction of a [`GlmDensity`] in slices.

use super::density::{Coordinates, GlmDensity};
use super::model::GlmModel;
use super::rows::Rows;
use super::working_fit::WorkingFit;
use crate::iterative::Progress;
use crate::nonconjugate::Likelihood;
use crate::{Result, check};

/// The approximate number of multiplications in a slice.
const SLICE_COST: usize = 4_000_000;
/// The fraction of the progress that is attributed to the working fit, and not to transforming the rows.
const FIT_PROGRESS: f64 = 0.8;

/// A [`GlmDensity`] under construction, which takes time proportional to the rows times the squared predictors. The
/// result does not depend on how the work is sliced.
pub struct GlmPreparation {
    model: GlmModel,
    coordinates: Coordinates,
    row_count: usize,
    group_count: usize,
    fit: WorkingFit,
    rows: Option<Box<Rows>>,
    /// An error leaves `fit` incomplete, so every later slice repeats it.
    fit_result: Result<()>,
}

impl GlmPreparation {
    /// Validates `model` and `data`.
    pub fn new(model: &GlmModel, data: &[&[f64]], coordinates: Coordinates) -> Result<Self> {
        model.validate()?;
        let data = model.layout().read(data)?;
        Ok(Self {
            model: model.clone(),
            coordinates,
            row_count: data.row_count(),
            group_count: data.group_count,
            fit: WorkingFit::new(model, &data),
            rows: None,
            fit_result: Ok(()),
        })
    }

    /// Works for a few milliseconds. `data` must be those that were given to [`Self::new`].
    pub fn advance(&mut self, data: &[&[f64]]) -> Result<Progress<GlmDensity>> {
        let (model, layout) = (&self.model, self.model.layout());
        check::length("data", data.len(), layout.input_count() + 1)?;
        data.iter().try_for_each(|column| check::length("data", column.len(), self.row_count))?;
        let data = &layout.assign_roles(data, self.group_count);
        let slice_row_count = SLICE_COST / WorkingFit::estimate_row_cost(data);
        if !self.fit.is_finished() {
            self.fit_result = self.fit_result.clone().and_then(|()| self.fit.advance(model, data, slice_row_count));
            self.fit_result.clone()?;
            if self.row_count.max(self.group_count) > slice_row_count || !self.fit.is_finished() {
                return Ok(Progress::Pending(FIT_PROGRESS * self.fit.compute_progress(data)));
            }
        }
        if model.likelihood != Likelihood::Gaussian {
            let factor = self.coordinates.create_factor(&self.fit)?;
            let rows = self.rows.get_or_insert_with(|| Box::new(Rows::new(model.likelihood, data, &factor)));
            let remaining_count = rows.count_missing_rows().saturating_sub(slice_row_count);
            while rows.count_missing_rows() > remaining_count {
                rows.append_block(data, &factor);
            }
            if rows.count_missing_rows() > 0 {
                let remaining_fraction = rows.count_missing_rows() as f64 / self.row_count as f64;
                return Ok(Progress::Pending(1.0 - (1.0 - FIT_PROGRESS) * remaining_fraction));
            }
        }
        GlmDensity::from_fit(model, data, &self.fit, self.coordinates, self.rows.take()).map(Progress::Done)
    }
}

impl GlmDensity {
    /// The posterior given `data`, in whitened coordinates.
    pub fn new(model: &GlmModel, data: &[&[f64]]) -> Result<Self> {
        Self::with_coordinates(model, data, Coordinates::Whitened)
    }

    /// The posterior given `data`. It runs a [`GlmPreparation`] without pausing.
    pub fn with_coordinates(model: &GlmModel, data: &[&[f64]], coordinates: Coordinates) -> Result<Self> {
        let mut preparation = GlmPreparation::new(model, data, coordinates)?;
        loop {
            if let Progress::Done(density) = preparation.advance(data)? {
                return Ok(density);
            }
        }
    }
}
