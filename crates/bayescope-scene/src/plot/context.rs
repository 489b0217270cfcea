//! The context in which a frame is drawn, and the geometry of a panel.

use crate::frame::{Axis, ClickAction, Panel, PanelKind, Ticks};
use crate::interaction::PanelInteraction;
use crate::interval::{Interval, PlotDomain};
use crate::message::Message;
use crate::viewport::Viewport;

/// The viewport and gesture state for which a frame is rendered.
pub struct RenderContext<'a> {
    pub viewport: &'a Viewport,
    /// Panel domains, by panel id, that stay fixed during a gesture.
    pub(crate) frozen_domains: &'a [(&'static str, PlotDomain)],
}

impl RenderContext<'_> {
    /// An empty panel. A gesture may override `domain`, so use [`Panel::domain`] when adding marks.
    pub fn create_panel(
        &self,
        id: &'static str,
        kind: PanelKind,
        title: &'static str,
        domain: PlotDomain,
        labels: [Message; 2],
    ) -> Panel {
        let domain =
            self.frozen_domains.iter().find(|(frozen_id, _)| *frozen_id == id).map_or(domain, |&(_, domain)| domain);
        let size = self.viewport.panel_size(id).unwrap_or(if kind == PanelKind::Minor {
            [320.0, 130.0]
        } else {
            [320.0, 280.0]
        });
        let mut panel = Panel::new(domain, size);
        [panel.x.label, panel.y.label] = labels;
        (panel.id, panel.kind, panel.title) = (id, kind, title.into());
        panel
    }
}

impl Panel {
    pub(super) fn new(domain: PlotDomain, size: [f64; 2]) -> Self {
        let axis = |range: Interval| {
            let Interval { min, max } = range.to_axis_range();
            Axis { min, max, label: Message::default(), ticks: Ticks::Linear, names: Vec::new(), tick_min: None }
        };
        Self {
            id: "",
            kind: PanelKind::Main,
            title: Message::default(),
            caption: Message::default(),
            x: axis(domain[0]),
            y: axis(domain[1]),
            marks: Vec::new(),
            legend: Vec::new(),
            handles: Vec::new(),
            click: ClickAction::Nothing,
            size,
            interaction: PanelInteraction::default(),
        }
    }

    pub fn domain(&self) -> PlotDomain {
        [&self.x, &self.y].map(|axis| Interval::new(axis.min, axis.max))
    }

    pub fn contains(&self, point: [f64; 2]) -> bool {
        let [x, y] = self.domain();
        x.contains(point[0]) && y.contains(point[1])
    }

    /// The width and height of one CSS pixel, in data coordinates.
    pub fn pixel_size(&self) -> [f64; 2] {
        let [x, y] = self.domain();
        [x.width() / self.size[0], y.width() / self.size[1]]
    }

    /// Widens one axis so that a unit is as long on both. Call it before drawing.
    pub fn equalize_aspect(&mut self) {
        let [dx, dy] = self.pixel_size();
        for (axis, pixels) in [&mut self.x, &mut self.y].into_iter().zip(self.size) {
            Interval { min: axis.min, max: axis.max } =
                Interval::from_center(axis.min.midpoint(axis.max), dx.max(dy) * pixels / 2.0);
        }
    }
}
