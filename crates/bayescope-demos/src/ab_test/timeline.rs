//! The two groups' data at any time.
//!
//! Both groups advance through their own rows at the same fraction, so a table that is sorted by group plays as well as
//! one in order of arrival. A row that summarizes many observations arrives gradually, with its mean unchanged.

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::interval::Interval;

use super::groups::GroupSummary;

const MAX_CHECKPOINTS: usize = 1024;

pub struct GroupTimeline {
    pub data: Dataset,
    /// The indices of groups A and B.
    pub groups: [usize; 2],
    pub totals: [GroupSummary; 2],
    spacing: usize,
    /// The summaries of the rows before each multiple of `spacing`.
    checkpoints: Vec<[GroupSummary; 2]>,
}

impl GroupTimeline {
    pub fn new(data: Dataset, groups: [usize; 2]) -> Self {
        let spacing = data.row_count().div_ceil(MAX_CHECKPOINTS).max(1);
        let mut totals = [GroupSummary::default(); 2];
        let mut checkpoints = Vec::new();
        for (row, &group) in data.columns[0].iter().enumerate() {
            if row % spacing == 0 {
                checkpoints.push(totals);
            }
            for (total, _) in totals.iter_mut().zip(groups).filter(|&(_, index)| index == group as usize) {
                total.merge(GroupSummary::from_row(&data, row));
            }
        }
        Self { data, groups, totals, spacing, checkpoints }
    }

    /// The size of the larger group.
    pub fn max_size(&self) -> f64 {
        self.totals[0].size.max(self.totals[1].size)
    }

    pub fn step_count(&self) -> u32 {
        self.max_size().ceil() as u32
    }

    /// The rows of group A or B, for `side` 0 or 1, from `first_row`.
    pub fn iter_rows(&self, side: usize, first_row: usize) -> impl Iterator<Item = usize> {
        let group = self.groups[side] as f64;
        (first_row..self.data.row_count()).filter(move |&row| self.data.columns[0][row] == group)
    }

    pub fn summarize(&self, t: f64) -> [GroupSummary; 2] {
        let step_count = f64::from(self.step_count());
        if t >= step_count {
            return self.totals;
        }
        [0, 1].map(|side| {
            let total = self.totals[side].size;
            let compute_size = |step: f64| {
                let size = total * step / step_count;
                if total == total.floor() { libm::round(size) } else { size }
            };
            let size = Interval::new(compute_size(t.floor()), compute_size(t.floor() + 1.0)).lerp(t - t.floor());
            self.summarize_prefix(side, size)
        })
    }

    fn summarize_prefix(&self, side: usize, size: f64) -> GroupSummary {
        let index = self.checkpoints.partition_point(|checkpoint| checkpoint[side].size <= size) - 1;
        let mut summary = self.checkpoints[index][side];
        for row in self.iter_rows(side, index * self.spacing) {
            let (next, remaining) = (GroupSummary::from_row(&self.data, row), size - summary.size);
            if next.size > remaining {
                let sum = next.sum * remaining / next.size;
                summary.merge(GroupSummary { sum, ..GroupSummary::from_moments(remaining, next.mean, next.sd()) });
                break;
            }
            summary.merge(next);
        }
        summary
    }
}
