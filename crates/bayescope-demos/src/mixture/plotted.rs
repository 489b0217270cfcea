//! The subset of the points that is drawn, with cached colors and histograms.

use std::cell::RefCell;
use std::rc::Rc;

use bayescope::iterative::select_rows;
use bayescope::mixture::{Assignment, Points};
use bayescope::{Moments, PositiveDefinite, Statistic};
use bayescope_grid::AssignedPoints;
use bayescope_scene::data::dataset::{Dataset, point};
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{Binning, PrefixHistogram, RenderContext};

use super::component::Component;
use super::config::sample_rows;
use super::tracer::MixtureCheckpoint;

const MAX_PLOTTED_COORDINATES: usize = 400_000;
/// Two iterations of each algorithm.
const CACHE_SIZE: usize = 6;
const UNASSIGNED_COLOR: u32 = 0x0099_9999;

pub struct PlottedSubset {
    pub rows: Vec<u32>,
    pub columns: Vec<Vec<f64>>,
    /// Of every column, over all the data.
    pub extents: Vec<Interval>,
    /// Of the first column: by pixel for the rug, and by bin.
    pub rug_counts: PrefixHistogram,
    pub bin_counts: PrefixHistogram,
    colors: AssignmentCache<u32>,
    histograms: AssignmentCache<f64>,
}

/// The results for the latest assignments, most recently used first. Each also has the palette that it was made with.
#[derive(Default)]
struct AssignmentCache<T>(RefCell<Vec<CacheEntry<T>>>);

struct CacheEntry<T> {
    assignment: Assignment,
    palette: Vec<u32>,
    values: Rc<Vec<T>>,
}

impl<T> AssignmentCache<T> {
    fn get_or_compute(&self, assignment: &Assignment, palette: &[u32], compute: &dyn Fn() -> Vec<T>) -> Rc<Vec<T>> {
        let is_match = |entry: &CacheEntry<T>| {
            entry.palette == palette
                && match (&entry.assignment, assignment) {
                    (Assignment::Labels(a), Assignment::Labels(b)) => Rc::ptr_eq(a, b),
                    (Assignment::Responsibilities(a), Assignment::Responsibilities(b)) => Rc::ptr_eq(a, b),
                    _ => false,
                }
        };
        let mut entries = self.0.borrow_mut();
        let entry = match entries.iter().position(is_match) {
            Some(index) => entries.remove(index),
            None => CacheEntry { assignment: assignment.clone(), palette: palette.into(), values: compute().into() },
        };
        entries.truncate(CACHE_SIZE - 1);
        entries.insert(0, entry);
        entries[0].values.clone()
    }
}

impl PlottedSubset {
    pub fn new(points: &Points, data: &Dataset) -> Self {
        let rows = sample_rows(points.len(), MAX_PLOTTED_COORDINATES / data.columns.len().max(2));
        let columns = select_rows(points.columns(), &rows);
        let (rug_counts, bin_counts, colors, histograms) = Default::default();
        Self { rows, columns, extents: data.extents(), rug_counts, bin_counts, colors, histograms }
    }

    /// Whether a column is constant, or a combination of the others. A cluster has no variance in that direction, so
    /// the more points it has the higher its density, and the model favors merging clusters.
    pub fn has_redundant_column(&self) -> bool {
        let dimension = self.columns.len();
        if dimension < 2 || self.rows.len() <= 2 * dimension {
            return false;
        }
        let mut moments = Moments::empty(dimension);
        for row in sample_rows(self.rows.len(), 2000) {
            moments.add(&point(&self.columns, row as usize), 1.0);
        }
        let Ok(scatter) = PositiveDefinite::new("scatter", dimension, moments.scatter()) else { return true };
        (0..dimension).any(|i| scatter.factor(i, i) < 1e-5 * scatter.get(i, i).sqrt())
    }

    /// Each point's color.
    pub fn compute_colors<F: Component>(
        &self,
        checkpoint: &MixtureCheckpoint<F>,
        context: &RenderContext,
    ) -> Rc<Vec<u32>> {
        let colors = &checkpoint.annotation.0[..checkpoint.state.posterior.clusters.len()];
        let palette: Vec<_> = colors.iter().map(|&color| context.viewport.color(Some(color.into()))).collect();
        let assignment = &checkpoint.state.assignment;
        self.colors.get_or_compute(assignment, &palette, &|| {
            self.assign(assignment).compute_colors(&palette, UNASSIGNED_COLOR)
        })
    }

    /// Each cluster's histogram. `binning` must be the same on every call.
    pub fn compute_histograms<F: Component>(
        &self,
        checkpoint: &MixtureCheckpoint<F>,
        binning: Binning,
    ) -> Rc<Vec<f64>> {
        let (assignment, cluster_count) = (&checkpoint.state.assignment, checkpoint.state.posterior.clusters.len());
        self.histograms.get_or_compute(assignment, &[], &|| {
            self.assign(assignment).compute_histograms(cluster_count, binning.bins())
        })
    }

    fn assign<'a>(&'a self, assignment: &'a Assignment) -> AssignedPoints<'a> {
        AssignedPoints { assignment, columns: &self.columns, rows: &self.rows }
    }
}
