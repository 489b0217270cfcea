//! Networks sampled by one algorithm, and the summaries of their curves.

use std::cell::RefCell;
use std::rc::Rc;

use bayescope_scene::interval::Interval;

use super::model::Model;
use crate::classification::band::Band;
use crate::classification::sampling::thin_draws;
use crate::monte_carlo::estimate::Estimate;

const BAND_DRAW_COUNT: usize = 700;

pub struct Ensemble {
    /// The weights of each network. There is at least one.
    pub draws: Vec<Vec<f64>>,
    /// The band last computed, with its range of x.
    band: RefCell<Option<(Interval, Rc<Band>)>>,
}

impl Ensemble {
    pub fn new(draws: Vec<Vec<f64>>) -> Self {
        Self { draws, band: RefCell::default() }
    }

    pub fn estimate_output(&self, model: &Model, x: f64) -> Estimate {
        Estimate::from_draws(&model.compute_outputs(&thin_draws(&self.draws, usize::MAX), x))
    }

    pub fn compute_band(&self, model: &Model, range: Interval) -> Rc<Band> {
        let mut cached = self.band.borrow_mut();
        cached.take_if(|(cached_range, _)| *cached_range != range);
        let (_, band) = cached.get_or_insert_with(|| {
            let draws = thin_draws(&self.draws, BAND_DRAW_COUNT);
            (range, Rc::new(Band::new(range, &|x| model.compute_outputs(&draws, x))))
        });
        band.clone()
    }
}
