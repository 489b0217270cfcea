//! Replacing the data with a typed summary, or with none.

use std::rc::Rc;

use super::{Change, SeekTarget, Session};
use crate::data::dataset::Dataset;
use crate::data::edits::Edits;
use crate::data::summary::{Summary, SummaryKind};
use crate::message::Message;
use crate::scene::{Scene, Source};

impl Session {
    /// Replaces the data with a summary, whose `kind_id` is one of the metadata's `summary_kinds`, and scales the
    /// parameters that the user has not set.
    pub fn set_summary(&mut self, kind_id: &str, numbers: &[f64]) -> Change {
        let current = &self.prepared.scene;
        let schema = current.data_config()?.schema;
        let kind = self.list_summary_kinds().into_iter().find(|kind| kind.id() == kind_id);
        let summary = Rc::new(Summary::new(kind.ok_or(Message::new("problem.summary-kind"))?, numbers, schema)?);
        let dataset = Dataset::from_summary(&summary, &schema);
        let scene = current.with_dataset(Source::Summary(summary), &dataset, &mut self.search)?;
        self.start_scene(scene, SeekTarget::End)
    }

    /// Removes all the data and the simulated truth, so that the user can place points. The prior stays as it is.
    pub fn clear_data(&mut self) -> Change {
        let current = &self.prepared.scene;
        current.data_config()?;
        let source = Source::Summary(Rc::new(Summary::empty(&self.prepared.data.extents())));
        let mut scene = Scene { source, edits: Edits::default(), ..current.clone() };
        scene.settings.is_simulated = false;
        self.start_scene(scene, SeekTarget::End)
    }

    pub(super) fn list_summary_kinds(&self) -> Vec<SummaryKind> {
        let Ok(config) = self.prepared.scene.data_config() else { return Vec::new() };
        let is_accepted = |kind: &SummaryKind| {
            kind.fits(config.schema) && (!kind.is_statistic() || self.prepared.animation.accepts_statistic())
        };
        SummaryKind::ALL[1..].iter().copied().filter(is_accepted).collect()
    }
}
