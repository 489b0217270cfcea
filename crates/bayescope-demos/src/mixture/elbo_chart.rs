//! The chart of the evidence lower bound against K.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::mixture::{ElboByK, find_best};
use bayescope_scene::frame::Panel;
use bayescope_scene::message::Message;
use bayescope_scene::plot::RenderContext;

use super::component::Component;
use super::config::FitConfig;
use super::params::to_search_start;
use crate::latent::plot_elbo_by_count;

pub struct ElboChart<F: Component> {
    /// The scene that the search was created for.
    config: Rc<FitConfig<F>>,
    search: ElboByK<F>,
    /// The result of the last finished search.
    elbos: Vec<(usize, f64)>,
}

impl<F: Component> ElboChart<F> {
    pub fn new(config: &Rc<FitConfig<F>>) -> Result<Self, Message> {
        let search = ElboByK::new(&config.model, config.points.columns(), to_search_start(config.start), config.seed)?;
        Ok(Self { config: config.clone(), search, elbos: Vec::new() })
    }

    /// Whether another scene has the same bounds, as when only K or the algorithm differs.
    pub fn is_valid_for(&self, other: &FitConfig<F>) -> bool {
        let key =
            |config: &FitConfig<F>| (config.seed, to_search_start(config.start), config.model.weights().alpha()[0]);
        key(&self.config) == key(other)
            && self.config.model.prior() == other.model.prior()
            && self.config.points.columns() == other.points.columns()
    }

    pub fn advance(&mut self, config: &FitConfig<F>) -> Progress<()> {
        self.search.advance(config.model.cluster_count()).map(|elbos| self.elbos = elbos)
    }

    pub fn draw(&self, config: &FitConfig<F>, context: &RenderContext) -> Panel {
        let point_count = self.search.point_count();
        let key = if point_count < self.config.points.len() { "caption.by-count.sample" } else { "caption.by-count" };
        let best = find_best(&self.elbos).filter(|_| !self.config.points.is_empty());
        let caption = best.map(|(best_count, _)| Message::numbers(key, &[best_count as f64, point_count as f64]));
        let y_label = if self.search.is_dithered() { "axis.below-best.dithered" } else { "axis.below-best" };
        plot_elbo_by_count(context, &self.elbos, config.model.cluster_count(), y_label, caption)
    }
}
