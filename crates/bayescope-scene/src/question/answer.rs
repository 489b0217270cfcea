//! A scene's question, and its probability.

use std::rc::Rc;

use bayescope::{Univariate, query};

use super::parameters::Relation;
use super::quantity::{Quantity, find_selected_quantity};
use crate::credible_region::IntervalRule;
use crate::interval::Interval;
use crate::message::Message;
use crate::parameter::key;
use crate::parameter::settings::Settings;

pub struct Question {
    pub quantity: Quantity,
    /// The distribution to draw, which between two steps differs from the one that gives the numbers.
    pub plotted: Rc<dyn Univariate>,
    pub(super) relation: Relation,
    /// The two bounds in their stored order, or the threshold twice.
    pub(super) bounds: [f64; 2],
    pub(super) rule: IntervalRule,
}

impl Question {
    /// The question in `settings` about one of the quantities, which are listed only if there is a question.
    pub fn read(settings: &Settings, list_quantities: &dyn Fn() -> Vec<Quantity>) -> Option<Self> {
        let relation = Relation::ALL[settings.integer(key::QUESTION)];
        if relation == Relation::None {
            return None;
        }
        let mut quantities = list_quantities();
        let quantity = quantities.swap_remove(find_selected_quantity(settings, &quantities)?);
        let bounds = match *settings.numbers(key::BOUNDS) {
            [first, second] if relation.has_two_bounds() => [first, second],
            _ => [settings.number(key::THRESHOLD); 2],
        };
        let plotted = quantity.distribution.clone();
        Some(Self { quantity, plotted, relation, bounds, rule: IntervalRule::read(settings) })
    }

    /// The closed range that is asked about, or for `Outside` its complement. For a count its ends are integers.
    pub(super) fn range(&self) -> Option<Interval> {
        let Interval { min, max } = Interval::from_values(&self.bounds);
        let [low, high, above, below] = if self.plotted.is_discrete() {
            [min.ceil(), max.floor(), min.floor() + 1.0, max.ceil() - 1.0]
        } else {
            [min, max, min, max]
        };
        let (low, high) = match self.relation {
            Relation::None | Relation::Interval => return None,
            Relation::Above => (above, f64::INFINITY),
            Relation::AtLeast => (low, f64::INFINITY),
            Relation::Below => (f64::NEG_INFINITY, below),
            Relation::AtMost => (f64::NEG_INFINITY, high),
            Relation::Between | Relation::Outside => (low, high),
        };
        Some(Interval::new(low, high))
    }

    /// The probability and its complement, each with full relative accuracy.
    pub(super) fn compute_probabilities(&self) -> Option<[f64; 2]> {
        let Interval { min, max } = self.range()?;
        let distribution = &*self.quantity.distribution;
        let spacing = f64::from(distribution.is_discrete());
        let compute_probability = |low: f64, high: f64| {
            if high - low >= 0.0 { query::range_probability(distribution, low, high) } else { 0.0 }
        };
        let inside = compute_probability(min, max);
        let tails =
            compute_probability(f64::NEG_INFINITY, min - spacing) + compute_probability(max + spacing, f64::INFINITY);
        let outside = tails.min(1.0);
        Some(if self.relation == Relation::Outside { [outside, inside] } else { [inside, outside] })
    }

    pub(super) fn format_probability(&self) -> Option<Message> {
        let [probability, complement] = self.compute_probabilities()?;
        Some(Message::probability_with_complement(probability, complement))
    }

    /// "P(quantity > threshold)".
    pub(super) fn format_event(&self) -> Message {
        let key = match self.relation {
            Relation::None | Relation::Interval | Relation::Above => "question.above",
            Relation::Below => "question.below",
            Relation::Between => "question.between",
            Relation::Outside => "question.outside",
            Relation::AtLeast => "question.at-least",
            Relation::AtMost => "question.at-most",
        };
        let Interval { min, max } = Interval::from_values(&self.bounds);
        Message::numbers(key, &[min, max]).with_argument(self.quantity.label.clone())
    }
}
