//! The hidden Markov model demo.

use bayescope::Rng;
use bayescope_scene::{MatrixForm, Phase};
use serde_json::Value;

use crate::frame_inspection::{find_panel, from_json, open_preset, read_setting};
use crate::support::{
    create_link, create_pointer, draw_and_check, get_final_results, get_results, load_columns, open_demo, open_link,
    set_parameter, to_json,
};

fn get_number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list_rates(results: &Value) -> Vec<f64> {
    let components = results["components"].as_array().unwrap();
    components.iter().map(|gamma| get_number(&gamma["shape"]) / get_number(&gamma["rate"])).collect()
}

fn compute_accuracy(labels: &Value, true_labels: &Value) -> f64 {
    let [labels, true_labels]: [Vec<f64>; 2] = [from_json(labels), from_json(true_labels)];
    labels.iter().zip(&true_labels).filter(|(a, b)| a == b).count() as f64 / labels.len() as f64
}

#[test]
fn the_default_start_reaches_the_bound_of_the_pilot_fits_and_finds_the_true_states_in_order() {
    let mut session = open_demo("hmm");
    set_parameter(&mut session, "by-count", &[0.0]);
    let results = get_final_results(&mut session);
    assert!(compute_accuracy(&results["labels"], &results["trueLabels"]) > 0.95);
    let mut failed_seeds = Vec::new();
    for seed in 1..=40 {
        set_parameter(&mut session, "seed", &[seed.into()]);
        let [checked_random, pilot] = [3.0, 2.0].map(|start| {
            set_parameter(&mut session, "start", &[start]);
            get_number(&get_final_results(&mut session)["elbo"])
        });
        if checked_random < pilot - 1.5 {
            failed_seeds.push(seed);
        }
    }
    assert!(failed_seeds.len() <= 2, "{failed_seeds:?}");
}

#[test]
fn the_coal_mining_disasters_fall_around_1890_and_one_state_is_the_conjugate_model() {
    let mut session = open_preset("hmm", "coal-mining");
    let results = get_final_results(&mut session);
    assert_eq!(results["model"]["kind"], "poisson-hmm");
    // Change-point analyses of these data give rates near 3.1 and 0.9, and a change between 1887 and 1895.
    let rates = list_rates(&results);
    assert!(rates.len() == 2 && (rates[0] - 0.9).abs() < 0.15 && (rates[1] - 3.1).abs() < 0.2, "{rates:?}");
    let first_low_index = from_json::<Vec<f64>>(&results["labels"]).iter().position(|&label| label == 0.0).unwrap();
    assert!((1887..=1895).contains(&(1851 + first_low_index)));

    set_parameter(&mut session, "k", &[1.0]);
    let expected = (1.0 + 191.0) / (read_setting(&session, "prior-rate")[0] + 112.0);
    assert!((list_rates(&get_final_results(&mut session))[0] - expected).abs() < 1e-12);
}

#[test]
fn in_the_books_scene_mean_field_switches_more_and_is_more_certain() {
    let results = get_final_results(&mut open_preset("hmm", "book"));
    let read_field = |name: &str| [0, 1, 2].map(|run| get_number(&results["runs"][run][name]));
    let (switch_counts, certainties, elbos) = (read_field("switchCount"), read_field("certainty"), read_field("elbo"));
    assert!(switch_counts[1] >= 3.0 * switch_counts[0] && switch_counts[0] > 0.0, "{switch_counts:?}");
    assert!(certainties[1] > certainties[0] && elbos[0] > elbos[1], "{certainties:?}, {elbos:?}");
    assert!(compute_accuracy(&results["labels"], &results["trueLabels"]) > 0.9);
}

#[test]
fn exported_probabilities_sum_to_each_states_posterior_count() {
    for algorithm in [0.0, 1.0, 2.0] {
        let mut session = open_demo("hmm");
        set_parameter(&mut session, "by-count", &[0.0]);
        set_parameter(&mut session, "algorithm", &[algorithm]);
        let results = get_results(&mut session, 5);
        let columns: Vec<Vec<f64>> = from_json(&to_json(&session.row_results(5, 0, usize::MAX).unwrap())["columns"]);
        let labels: Vec<f64> = from_json(&results["labels"]);
        assert_eq!(columns[0], labels.iter().map(|label| label + 1.0).collect::<Vec<_>>());
        for (state, probabilities) in columns[1..].iter().enumerate() {
            let count =
                get_number(&results["components"][state]["rate"]) - get_number(&results["model"]["prior"]["rate"]);
            assert!((probabilities.iter().sum::<f64>() - count).abs() < 1e-6, "algorithm {algorithm}, state {state}");
        }
    }
}

#[test]
fn the_forecast_interval_matches_a_sum_of_negative_binomial_masses() {
    let results = get_final_results(&mut open_demo("hmm"));
    let weights: Vec<f64> = from_json(&results["next"]["stateProbabilities"]);
    let mut masses = [0.0; 200];
    for (gamma, weight) in results["components"].as_array().unwrap().iter().zip(weights) {
        let (shape, rate) = (get_number(&gamma["shape"]), get_number(&gamma["rate"]));
        let mut mass = (rate / (rate + 1.0)).powf(shape);
        for (count, total) in masses.iter_mut().enumerate() {
            *total += weight * mass;
            mass *= (count as f64 + shape) / (count as f64 + 1.0) / (rate + 1.0);
        }
    }
    let find_quantile = |level| (0..200).find(|&count| masses[..=count].iter().sum::<f64>() >= level).unwrap() as f64;
    assert_eq!(from_json::<[f64; 2]>(&results["next"]["interval"]), [0.025, 0.975].map(find_quantile));
}

#[test]
fn a_press_sets_the_count_at_its_time_step_or_appends_one() {
    let mut session = open_demo("hmm");
    set_parameter(&mut session, "by-count", &[0.0]);
    let mut expected: Vec<f64> = from_json(&get_final_results(&mut session)["data"][0]);
    let strip_y = find_panel(&mut session, 30.0, "posterior").y.min;
    for position in [[10.2, 33.3], [250.0, 12.0], [50.0, strip_y]] {
        draw_and_check(&mut session, 30.0, "before the press");
        session.press(&bayescope_scene::Pointer { hit_radius: 0.0, ..create_pointer("posterior", position) }).unwrap();
        draw_and_check(&mut session, 30.0, "during the press");
        session.release().unwrap();
    }
    expected[9] = 33.0;
    expected.push(12.0);
    assert_eq!(from_json::<Vec<f64>>(&get_final_results(&mut open_link(&create_link(&session)))["data"][0]), expected);
}

#[test]
fn imported_series_get_the_family_and_the_number_of_states_that_made_them() {
    type Sampler = fn(&mut Rng, f64) -> f64;
    let cases: [(&str, Sampler); 3] = [
        ("poisson-hmm", |rng, state| rng.poisson(2.0 + 8.0 * state)),
        ("gaussian-hmm", |rng, state| 1e-6 * (rng.normal() + 4.0 * state)),
        // Integers that vary far more than a Poisson's.
        ("gaussian-hmm", |rng, state| (5000.0 + 400.0 * (rng.normal() + 4.0 * state)).round()),
    ];
    for (kind, sample) in cases {
        let (mut session, mut rng) = (open_demo("hmm"), Rng::new(1, 0, 0));
        load_columns(&mut session, &[(0..300).map(|row| sample(&mut rng, (row / 25 % 3).into())).collect()]);
        let results = get_final_results(&mut session);
        assert_eq!((results["model"]["kind"].as_str(), read_setting(&session, "k")[0]), (Some(kind), 3.0));
        let true_labels = to_json(&(0..300).map(|row| row / 25 % 3).collect::<Vec<_>>());
        assert!(compute_accuracy(&results["labels"], &true_labels) > 0.95, "{kind}");
    }
}

#[test]
fn poisson_emissions_of_fractions_and_too_many_states_are_refused() {
    let mut session = open_demo("hmm");
    load_columns(&mut session, &[vec![0.5, 1.5]]);
    let error = session.set("family", 0, &[0.0], MatrixForm::Declared, Phase::Finished).unwrap_err();
    assert_eq!(error.key, "problem.not-counts");

    let mut session = open_demo("hmm");
    set_parameter(&mut session, "n", &[400_000.0]);
    let error = session.set("k", 0, &[26.0], MatrixForm::Declared, Phase::Finished).unwrap_err();
    assert_eq!(error, bayescope_scene::Message::numbers("problem.too-many-states", &[400_000.0, 25.0]));
}
