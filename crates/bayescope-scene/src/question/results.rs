//! The `intervals` and `question` fields of the results.

use bayescope::Distribution;
use bayescope::plain::Plain;

use super::answer::Question;
use super::quantity::{Description, Quantity};
use crate::credible_region::IntervalRule;
use crate::interval::Interval;
use crate::parameter::key::{self, ParameterKey};
use crate::parameter::settings::Settings;
use crate::results::{ResultValue, Results};

type Fields = Vec<(&'static str, ResultValue)>;

/// Adds the interval of each of `quantities`, and the scene's question if it has one.
pub fn add_results(results: &mut Results, settings: &Settings, quantities: &[Quantity]) {
    let intervals =
        quantities.iter().map(|quantity| ResultValue::Object(Results(describe_quantity(quantity, settings))));
    results.0.push(("intervals", ResultValue::List(intervals.collect())));
    let Some(question) = Question::read(settings, &|| quantities.to_vec()) else { return };
    let mut fields = describe_quantity(&question.quantity, settings);
    fields.push(("relation", describe_choice(settings, key::QUESTION)));
    if let Some([probability, complement]) = question.compute_probabilities() {
        fields.push(if question.relation.has_two_bounds() {
            ("bounds", describe_interval(Interval::from_values(&question.bounds)))
        } else {
            ("threshold", ResultValue::Number(question.bounds[0]))
        });
        add_numbers(&mut fields, &[("probability", Some(probability)), ("complement", Some(complement))]);
    }
    results.0.push(("question", ResultValue::Object(Results(fields))));
}

fn describe_quantity(quantity: &Quantity, settings: &Settings) -> Fields {
    let distribution = &*quantity.distribution;
    let rule = IntervalRule::read(settings);
    let region = rule.find_region(distribution);
    let mut fields =
        vec![("quantity", describe_key(quantity.name)), ("source", ResultValue::Tag(quantity.source.id()))];
    match &quantity.description {
        Description::None => {}
        Description::Family(family) => fields.push(("distribution", ResultValue::Plain(family.to_value()))),
        Description::InverseSquareRoot(precision) => {
            fields.push(("distribution", ResultValue::Plain(Distribution::from(*precision).to_value())));
            fields.push(("transform", ResultValue::Tag("inverse-square-root")));
        }
    }
    fields.push(("kind", describe_choice(settings, key::INTERVAL_KIND)));
    let numbers = [
        ("index", quantity.index.map(|index| index as f64)),
        ("x", quantity.x),
        ("mean", distribution.expectation()),
        ("median", Some(distribution.quantile(0.5))),
        ("mass", Some(rule.mass)),
        ("low", Some(region.bounds.min)),
        ("high", Some(region.bounds.max)),
        ("coverage", distribution.is_discrete().then_some(region.coverage)),
    ];
    add_numbers(&mut fields, &numbers);
    if let Some(gap) = region.gap {
        fields.push(("gap", describe_interval(gap)));
    }
    fields
}

fn add_numbers(fields: &mut Fields, numbers: &[(&'static str, Option<f64>)]) {
    for &(name, number) in numbers {
        if let Some(number) = number {
            fields.push((name, ResultValue::Number(number)));
        }
    }
}

fn describe_interval(interval: Interval) -> ResultValue {
    ResultValue::Numbers(vec![interval.min, interval.max])
}

fn describe_choice(settings: &Settings, key: ParameterKey) -> ResultValue {
    describe_key(settings.choices(key)[settings.integer(key)])
}

/// The part of a message key after its first dot.
fn describe_key(key: &'static str) -> ResultValue {
    ResultValue::Tag(key.bytes().position(|byte| byte == b'.').and_then(|dot| key.get(dot + 1..)).unwrap_or(key))
}
