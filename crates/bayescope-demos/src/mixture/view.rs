//! All that the panels of one frame are drawn from.

use std::rc::Rc;

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Style};
use bayescope_scene::interval::PlotDomain;
use bayescope_scene::iterative::TimelinePosition;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;

use super::component::Component;
use super::config::FitConfig;
use super::density_grid::DensityGrid;
use super::estimates::Estimates;
use super::params::ALGORITHM_LABELS;
use super::phase::Phase;
use super::plotted::PlottedSubset;
use super::state::InterpolatedState;

pub struct View<'a, F: Component> {
    pub settings: &'a Settings,
    pub data: &'a Dataset,
    pub config: &'a Rc<FitConfig<F>>,
    pub plotted: &'a PlottedSubset,
    pub grid: &'a DensityGrid,
    /// One for each run.
    pub estimates: &'a [&'a Estimates<F>],
    pub context: &'a RenderContext<'a>,
    pub position: TimelinePosition,
    pub phase: Phase,
}

impl<F: Component> View<'_, F> {
    /// The empty panel for one run's points by cluster.
    pub fn create_cluster_panel(
        &self,
        state: &InterpolatedState<F>,
        window: PlotDomain,
        labels: [Message; 2],
    ) -> Panel {
        let algorithm = state.algorithm();
        let (id, title) = if self.config.is_comparison() {
            (algorithm.name(), ALGORITHM_LABELS[algorithm as usize])
        } else {
            ("data", "panel.clusters")
        };
        self.context.create_panel(id, PanelKind::Main, title, window, labels)
    }

    /// Marks the point whose label is being resampled. It loses its color as it is removed, and then takes the new one.
    pub fn mark_resampled_point(&self, panel: &mut Panel, state: &InterpolatedState<F>, at: [f64; 2]) {
        let Some(update) = &state.single_site else { return };
        let (label, opacity) = if self.position.fraction < 0.5 {
            (update.labels[0], 1.0 - state.assignment_fraction)
        } else {
            (update.labels[1], state.assignment_fraction)
        };
        panel.add_dots(&at, Style::new(ColorRole::Paper).size(8.5));
        panel.add_dots(&at, state.style(label).size(7.0).opacity(opacity));
        panel.add_dots(&at, Style::new(ColorRole::Text).variant(MarkVariant::Ring).size(7.0));
    }
}
