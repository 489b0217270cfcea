//! Marks that are costly to compute and the same in many frames, such as contours.

use std::cell::RefCell;

use bayescope_scene::frame::{Mark, Panel};
use bayescope_scene::interval::PlotDomain;

struct Entry {
    panel_id: &'static str,
    /// The panel's domain and its size in pixels.
    geometry: (PlotDomain, [f64; 2]),
    marks: Vec<Mark>,
}

/// One list of marks for each panel id.
#[derive(Default)]
pub struct MarkCache(RefCell<Vec<Entry>>);

impl MarkCache {
    /// Adds the marks of `add_marks`, which is called only if the panel is new or its domain or size has changed.
    pub fn add_to_panel(&self, panel: &mut Panel, add_marks: &dyn Fn(&mut Panel)) {
        let (mut entries, geometry) = (self.0.borrow_mut(), (panel.domain(), panel.size));
        entries.retain(|entry| entry.panel_id != panel.id || entry.geometry == geometry);
        if let Some(entry) = entries.iter().find(|entry| entry.panel_id == panel.id) {
            return panel.marks.extend_from_slice(&entry.marks);
        }
        let start = panel.marks.len();
        add_marks(panel);
        entries.push(Entry { panel_id: panel.id, geometry, marks: panel.marks[start..].to_vec() });
    }
}
