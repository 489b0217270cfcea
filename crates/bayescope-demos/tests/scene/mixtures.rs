//! Seeking, slow mode, previews and units in the mixture demos.

use std::sync::atomic::{AtomicU32, Ordering};

use bayescope::{Gamma, Rng, Univariate};
use bayescope_scene::{ColorRole, Dataset, Session, Shape, Viewport};
use serde_json::Value;

use crate::frame_inspection::{extract_numbers, find_panel, find_paths, from_json};
use crate::support::{create_pointer, draw_and_check, get_results, open_demo, set_parameter, to_json};

fn open_with(demo: &str, values: &[(&str, f64)]) -> Session {
    let mut session = open_demo(demo);
    for (key, value) in [("by-count", 0.0)].iter().chain(values) {
        set_parameter(&mut session, key, &[*value]);
    }
    session
}

fn read_frame(session: &mut Session, t: f64) -> Value {
    to_json(session.frame(t, &Viewport::default()))
}

#[test]
fn scrubbing_gives_the_frame_that_playing_gave() {
    for demo in ["poisson-mixture", "gaussian-mixture"] {
        // The second timeline is so long that checkpoints are sparse, and runs past the precomputed iterations.
        for (algorithm, iterations, times) in [
            (0.0, 100.0, [0.5, 40.5, 41.0, 47.3]),
            (1.0, 100_000.0, [3.0, 30.5, 200.5, 231.0]),
            (2.0, 100_000.0, [3.0, 30.5, 200.5, 231.0]),
            (3.0, 50.0, [0.0, 7.5, 44.5, 50.0]),
        ] {
            let values = [("n", 40.0), ("algorithm", algorithm), ("iterations", iterations)];
            let (mut played, mut scrubbed) = (open_with(demo, &values), open_with(demo, &values));
            let frames = times.map(|t| read_frame(&mut played, t));
            for index in [3, 0, 2, 1, 3] {
                assert!(
                    read_frame(&mut scrubbed, times[index]) == frames[index],
                    "{demo} {algorithm} at {}",
                    times[index]
                );
            }
        }
    }
}

#[test]
fn slow_mode_passes_through_the_same_states() {
    for (algorithm, parts) in [(0.0, 2), (1.0, 2), (2.0, 30)] {
        let mut undivided = open_with("gaussian-mixture", &[("n", 30.0), ("algorithm", algorithm)]);
        let mut slow = open_with("gaussian-mixture", &[("n", 30.0), ("algorithm", algorithm), ("slow", 1.0)]);
        assert_eq!(slow.step_count(), 100 * parts);
        assert!(get_results(&mut slow, 3 * parts) == get_results(&mut undivided, 3));
        let readouts = |session: &mut Session, t: u32| draw_and_check(session, t.into(), "slow")[1].clone();
        assert_eq!(readouts(&mut slow, 3 * parts), readouts(&mut undivided, 3));
        if parts == 2 {
            assert_eq!(
                readouts(&mut slow, 5),
                readouts(&mut undivided, 2),
                "assigning leaves the clusters as they were"
            );
        }
    }
}

#[test]
fn a_resampled_point_has_the_probabilities_of_its_tooltip() {
    let mut session = open_with("gaussian-mixture", &[("n", 30.0), ("algorithm", 2.0), ("slow", 1.0)]);
    let data = get_results(&mut session, 0)["data"].clone();
    let probabilities = session.frame(37.0, &Viewport::default()).equations[0].slots[1].values.clone();
    let lines = to_json(
        &session.hit_test(&create_pointer("data", [0, 1].map(|column| data[column][6].as_f64().unwrap()))).lines,
    );
    let probed = lines.as_array().unwrap().iter().filter(|line| line["key"] == "probe.assignment");
    assert_eq!(probed.map(|line| line["args"][1].as_f64().unwrap()).collect::<Vec<_>>(), probabilities);
    assert!((probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn a_drag_is_previewed_in_the_same_colors_and_replayed_on_release() {
    for algorithm in [0.0, 1.0, 2.0] {
        let mut session = open_with("gaussian-mixture", &[("algorithm", algorithm)]);
        let before = get_results(&mut session, 100);
        read_frame(&mut session, 100.0);
        session.press(&create_pointer("data", [-60.0, 80.0])).unwrap();
        session.drag([-55.0, 70.0]).unwrap();
        assert_eq!(read_frame(&mut session, 100.0)["status"]["key"], "status.preview");
        let preview = get_results(&mut session, 100);
        assert_eq!((&preview["shownAs"], preview["labels"].as_array().unwrap().len()), (&before["shownAs"], 251));
        session.release().unwrap();
        let mut fresh = crate::support::open_link(&crate::support::create_link(&session));
        assert!(read_frame(&mut session, 100.0) == read_frame(&mut fresh, 100.0));
    }
}

#[test]
fn a_click_on_the_elbo_chart_chooses_k() {
    let mut session = open_with("poisson-mixture", &[("by-count", 1.0)]);
    read_frame(&mut session, 5.0);
    session.press(&create_pointer("by-count", [5.2, 0.0])).unwrap();
    session.release().unwrap();
    assert_eq!(get_results(&mut session, 1)["components"].as_array().unwrap().len(), 5);
}

#[test]
fn units_and_useless_columns_do_not_change_the_clusters() {
    let mut geyser = open_with("gaussian-mixture", &[]);
    geyser.select_source("old-faithful").unwrap();
    let data = get_results(&mut geyser, 0)["data"].clone();
    let data: Vec<Vec<f64>> = serde_json::from_value(data).unwrap();
    let scaled =
        |column: usize, unit: f64, origin: f64| data[column].iter().map(|x| x * unit + origin).collect::<Vec<_>>();
    let labels = |columns: Vec<Vec<f64>>| {
        let mut session = open_with("gaussian-mixture", &[]);
        let is_padded = columns.len() > 2;
        session.load(&Dataset::with_literal_names(&vec!["a".into(); columns.len()], &[], columns)).unwrap();
        assert_eq!(session.metadata().notes.iter().any(|note| note.key == "note.redundant"), is_padded);
        let found = get_results(&mut session, 100);
        let number = |label: &Value| found["shownAs"][label.as_f64().unwrap() as usize].clone();
        found["labels"].as_array().unwrap().iter().map(number).collect::<Vec<_>>()
    };
    let plain = labels(data.clone());
    assert_eq!(labels(vec![scaled(0, 1000.0, 0.0), scaled(1, 1e-6, 0.0)]), plain);
    assert_eq!(labels(vec![scaled(0, 0.3048, 1e7), scaled(1, 1.8, 32.0)]), plain);
    for extra in [scaled(0, 0.0, 7.0), scaled(1, 2.0, 1.0)] {
        let padded = labels(vec![data[0].clone(), data[1].clone(), extra]);
        let agreeing = padded.iter().zip(&plain).filter(|(a, b)| a == b).count();
        assert!(agreeing >= 265, "{agreeing} of 272 agree");
    }
}

#[test]
fn work_stops_inside_a_sweep_and_reports_its_progress() {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    let mut session = Session::open(bayescope_demos::registry::ALL, "gaussian-mixture", || {
        TICKS.fetch_add(1, Ordering::Relaxed).into()
    })
    .unwrap();
    for (key, value) in [("by-count", 0.0), ("iterations", 2.0), ("algorithm", 2.0), ("n", 50_000.0)] {
        set_parameter(&mut session, key, &[value]);
    }
    let fractions: Vec<f64> =
        std::iter::repeat_with(|| session.compute_toward(2.0, 0.0)).take_while(|&fraction| fraction < 1.0).collect();
    assert!(
        fractions.is_sorted() && fractions.iter().filter(|&&fraction| fraction > 0.0 && fraction < 0.4).count() > 4
    );
}

/// The numbers in the value of each readout that has this label.
fn read_readouts(session: &mut Session, t: f64, key: &str) -> Vec<Vec<f64>> {
    let readouts = session.frame(t, &Viewport::default()).readouts.iter();
    readouts.filter(|readout| readout.label.key == key).map(|readout| extract_numbers(&readout.value)).collect()
}

/// The numbers in the tooltip's lines after that of x.
fn read_tooltip(session: &mut Session, t: f64, id: &str, x: f64, height_fraction: f64) -> Vec<f64> {
    let y = find_panel(session, t, id).domain()[1].lerp(height_fraction);
    session.hit_test(&create_pointer(id, [x, y])).lines[1..].iter().flat_map(extract_numbers).collect()
}

#[test]
fn a_samplers_intervals_hold_95_percent_of_the_averaged_sweeps_despite_label_switching() {
    // So few counts that the two labels switch during the run.
    let counts = vec![1.0, 2.0, 3.0, 2.0, 8.0, 9.0, 7.0, 10.0];
    let values = [("k", 2.0), ("alpha", 50.0), ("iterations", 6400.0), ("burn-in", 0.0)];
    let mut session = open_with("poisson-mixture", &values);
    session.load(&Dataset::with_literal_names(&["count".into()], &[], vec![counts])).unwrap();
    let (mut sweeps, mut switched_count) = (Vec::new(), 0);
    for iteration in (100..=6400).step_by(100) {
        let components = get_results(&mut session, iteration)["components"].clone();
        let mut rates =
            [0, 1].map(|k| Gamma::new(from_json(&components[k]["shape"]), from_json(&components[k]["rate"])).unwrap());
        if rates[0].mean() > rates[1].mean() {
            rates.swap(0, 1);
            switched_count += 1;
        }
        sweeps.push(rates);
    }
    assert!((10..54).contains(&switched_count), "{switched_count} of 64 sweeps are switched");
    let mut estimates = read_readouts(&mut session, 6400.0, "readout.centre");
    estimates.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for (rank, estimate) in estimates.iter().enumerate() {
        let mass = sweeps.iter().map(|rates| rates[rank].cdf(estimate[2]) - rates[rank].cdf(estimate[1])).sum::<f64>();
        assert!((mass / 64.0 - 0.95).abs() < 0.02, "{estimate:?} holds {}", mass / 64.0);
    }
}

#[test]
fn intervals_of_consecutive_sweeps_agree() {
    let mut session = open_with("poisson-mixture", &[]);
    for key in ["readout.centre", "readout.mixing-weight"] {
        let [before, after] = [99.0, 100.0].map(|t| read_readouts(&mut session, t, key));
        assert_eq!(after.len(), 3);
        for (before, after) in before.iter().zip(&after) {
            let tolerance = 0.06 * (after[2] - after[1]);
            assert!(before.iter().zip(after).all(|(a, b)| (a - b).abs() < tolerance), "{before:?}, then {after:?}");
        }
    }
}

#[test]
fn numbers_lists_every_weight_and_every_columns_mean() {
    let mut session = open_with("gaussian-mixture", &[]);
    session.select_source("penguins").unwrap();
    let state = get_results(&mut session, 100);
    let (weights, means) = (
        read_readouts(&mut session, 100.0, "readout.mixing-weight"),
        read_readouts(&mut session, 100.0, "readout.centre"),
    );
    assert_eq!((weights.len(), means.len()), (3, 12));
    for index in 0..3 {
        let position = from_json::<f64>(&state["shownAs"][index]) as usize - 1;
        assert!((weights[position][0] - from_json::<f64>(&state["predictive"]["weights"][index])).abs() < 1e-3);
        for (column, expected) in from_json::<Vec<f64>>(&state["components"][index]["mean"]).into_iter().enumerate() {
            assert!((means[4 * position + column][0] / expected - 1.0).abs() < 1e-3);
        }
    }
}

#[test]
fn tooltips_give_the_value_at_any_pointer_height() {
    let mut session = open_with("poisson-mixture", &[("by-count", 1.0), ("algorithm", 1.0), ("start", 0.0)]);
    for (id, x) in [("ratios", 2.0), ("by-count", 4.0), ("trace", 9.0), ("objective", 9.0), ("predictive", 20.0)] {
        let [low, high] = [0.1, 0.8].map(|height| read_tooltip(&mut session, 100.0, id, x, height));
        assert!(!low.is_empty() && low == high, "{id}: {low:?} and {high:?}");
    }
    let state = get_results(&mut session, 100);
    let second = from_json::<Vec<f64>>(&state["shownAs"]).iter().position(|&number| number == 2.0).unwrap();
    let weight = read_tooltip(&mut session, 100.0, "ratios", 2.0, 0.5)[0];
    assert!((weight - from_json::<f64>(&state["predictive"]["weights"][second])).abs() < 1e-3);
    let elbo_at_9 = from_json::<f64>(&get_results(&mut session, 9)["elbo"]);
    assert_eq!(read_tooltip(&mut session, 100.0, "objective", 9.0, 0.5), [elbo_at_9 / 250.0]);
    let difference = read_tooltip(&mut session, 100.0, "by-count", 1.0, 0.5)[0];
    set_parameter(&mut session, "k", &[1.0]);
    let expected = from_json::<f64>(&get_results(&mut session, 100)["elbo"]) - from_json::<f64>(&state["elbo"]);
    assert!((difference - expected).abs() < 0.1, "{difference}, expected {expected}");
}

#[test]
fn results_in_the_middle_of_a_sweep_are_what_is_shown() {
    let open_collapsed = |slow| open_with("gaussian-mixture", &[("n", 30.0), ("algorithm", 2.0), ("slow", slow)]);
    let (mut undivided, mut slow) = (open_collapsed(0.0), open_collapsed(1.0));
    let [old, new]: [Vec<f64>; 2] = [0, 1].map(|step| from_json(&get_results(&mut undivided, step)["labels"]));
    let partial = get_results(&mut slow, 17);
    assert_eq!(from_json::<Vec<f64>>(&partial["labels"]), [&new[..17], &old[17..]].concat());
    assert_eq!((from_json::<f64>(&partial["iteration"]), from_json::<f64>(&partial["resampledPoints"])), (1.0, 17.0));
    assert_eq!(read_readouts(&mut slow, 17.0, "readout.log-joint"), [[from_json::<f64>(&partial["logJoint"])]]);

    let open_gibbs = |slow| open_with("poisson-mixture", &[("slow", slow)]);
    let (mut undivided, assigned) = (open_gibbs(0.0), get_results(&mut open_gibbs(1.0), 5));
    assert_eq!(assigned["labels"], get_results(&mut undivided, 3)["labels"]);
    assert_eq!(assigned["components"], get_results(&mut undivided, 2)["components"]);
    assert_eq!(assigned["phase"], "assign");
}

#[test]
fn the_held_out_score_is_that_of_the_iteration_asked_for() {
    // A run of 100 iterations records every one, and a run of 1,000 every eighth.
    let [dense, sparse] = [100.0, 1000.0].map(|iterations| {
        let runs = get_results(
            &mut open_with("gaussian-mixture", &[("algorithm", 3.0), ("iterations", iterations)]),
            37,
        )["runs"]
            .clone();
        [0, 1, 2].map(|run| from_json::<f64>(&runs[run]["heldOutLogDensity"]))
    });
    assert_eq!(sparse, dense);
}

#[test]
fn looking_inside_a_step_stays_on_the_iteration() {
    for (algorithm, steps_per_iteration) in [(0.0, 2), (2.0, 30)] {
        let mut session = open_with("gaussian-mixture", &[("n", 30.0), ("algorithm", algorithm)]);
        read_frame(&mut session, 7.0);
        assert_eq!(set_parameter(&mut session, "slow", &[1.0]), Some(7 * steps_per_iteration));
        read_frame(&mut session, f64::from(9 * steps_per_iteration - 1));
        assert_eq!(set_parameter(&mut session, "slow", &[0.0]), Some(9));
    }
}

#[test]
fn a_narrow_cluster_on_a_wide_axis_has_its_true_probability() {
    let rng = &mut Rng::new(1, 0, 0);
    let counts = (0..400).map(|row| rng.poisson([2.0, 3000.0][row % 2])).collect();
    let mut session = open_with("poisson-mixture", &[("algorithm", 1.0)]);
    session.load(&Dataset::with_literal_names(&["count".into()], &[], vec![counts])).unwrap();
    let bars = find_paths(find_panel(&mut session, 100.0, "predictive"), Shape::Bars, ColorRole::Predictive).concat();
    let tallest = bars.iter().skip(3).step_by(4).copied().fold(0.0, f64::max);
    // Half of Poisson(2)'s largest mass, 2 / e².
    assert!((tallest - 0.135).abs() < 0.015, "{tallest}");
}
