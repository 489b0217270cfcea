//! Choosing what a question is about, and the description of that choice for the front end.

use super::{Change, Phase, Session};
use crate::message::Message;
use crate::metadata::QuantityOption;
use crate::parameter::key;
use crate::parameter::settings::MatrixForm;
use crate::question::find_selected_quantity;
use crate::question::parameters::Relation;
use crate::round;

impl Session {
    /// Asks about one of the metadata's `quantities`. `relation` is a choice of the `question` parameter. For a first
    /// question or another quantity, the threshold and the bounds start at round values near its quartiles.
    pub fn set_question(&mut self, quantity_index: usize, relation: u32) -> Change {
        let quantities = self.prepared.animation.quantities(self.step());
        let quantity = quantities.get(quantity_index).ok_or(Message::new("problem.unknown"))?;
        let mut scene = self.prepared.scene.clone();
        let settings = &mut scene.settings;
        let is_new = settings.integer(key::QUESTION) == Relation::None as usize
            || find_selected_quantity(settings, &quantities) != Some(quantity_index);
        let has_bounds = matches!(*settings.numbers(key::BOUNDS), [low, high] if low != high);
        settings.set(key::QUESTION, 0, &[relation.into()], MatrixForm::Declared)?;
        let choice = settings.choices(key::QUANTITY).iter().position(|name| *name == quantity.name);
        settings.set_clamped(key::QUANTITY, 0, choice.unwrap_or_default() as f64);
        settings.set_clamped(key::QUANTITY_INDEX, 0, quantity.index.unwrap_or_default() as f64);
        let [low, high] = [0.25, 0.75].map(|p| quantity.distribution.quantile(p));
        let [low, high] = [low, high].map(|quartile| round::to_resolution(quartile, (high - low) / 3.0));
        if is_new {
            settings.set_clamped(key::THRESHOLD, 0, high);
        }
        if is_new || !has_bounds {
            settings.set_clamped(key::BOUNDS, 0, low);
            settings.set_clamped(key::BOUNDS, 1, high);
        }
        self.apply_change(scene, Phase::Finished)
    }

    pub(super) fn list_quantity_options(&self) -> Vec<QuantityOption> {
        let quantities = self.prepared.animation.quantities(0);
        if quantities.is_empty() {
            return Vec::new();
        }
        let selected_index = find_selected_quantity(&self.prepared.scene.settings, &quantities);
        let options = quantities.into_iter().enumerate().map(|(index, quantity)| QuantityOption {
            is_selected: selected_index == Some(index),
            is_discrete: quantity.distribution.is_discrete(),
            has_x: quantity.x.is_some(),
            label: quantity.label,
        });
        options.collect()
    }
}
