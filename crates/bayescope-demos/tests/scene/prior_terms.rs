//! Priors and precisions stated in the user's terms, and reference priors.

use bayescope::Rng;
use bayescope_scene::{MatrixForm, Phase, Session};
use serde_json::{Value, json};

use crate::frame_inspection::read_setting;
use crate::support::{
    assert_close, check_text, create_link, draw_and_check, get_control_values, get_results, list_tested_demos,
    load_columns, make_columns, open_demo, open_link, open_summary, set_parameter,
};

fn get_prior(session: &mut Session) -> Value {
    get_results(session, 0)["model"]["prior"].clone()
}

#[test]
fn an_interval_gives_scipys_beta_which_new_data_keep() {
    let mut session = open_demo("bernoulli");
    set_parameter(&mut session, "prior-interval", &[0.1, 0.3, 0.9]);
    session.set_summary("trials", &[20.0, 7.0]).unwrap();
    let posterior = &get_results(&mut open_link(&create_link(&session)), 0)["posterior"];
    assert_close(&posterior["a"], 7.719_713_4 + 7.0, 1e-8);
    assert_close(&posterior["b"], 32.650_645_71 + 13.0, 1e-8);
}

#[test]
fn a_stated_interval_is_the_interval_at_step_0() {
    let mut rng = Rng::new(1, 0, 0);
    for (demo, key, quantity_index) in [
        ("bernoulli", "prior-interval", 0),
        ("poisson", "prior-interval", 0),
        ("gaussian-mean", "prior-interval", 0),
        ("gaussian-precision", "prior-interval", 0),
        ("gaussian-precision", "prior-noise-interval", 1),
        ("gaussian", "prior-interval", 0),
        ("gaussian", "prior-noise-interval", 1),
    ] {
        let mut session = open_demo(demo);
        for _ in 0..10 {
            let low = 0.01 + 0.4 * rng.uniform();
            let [high, mass] = [low + 0.01 + 0.5 * rng.uniform(), 0.5 + 0.49 * rng.uniform()];
            set_parameter(&mut session, key, &[low, high, mass]);
            set_parameter(&mut session, "interval-mass", &[mass]);
            let interval = &get_results(&mut session, 0)["intervals"][quantity_index];
            assert_close(&interval["low"], low, 1e-7);
            assert_close(&interval["high"], high, 1e-7);
        }
    }
}

#[test]
fn a_mean_and_a_standard_deviation_give_the_textbook_parameters() {
    for (demo, [mean, sd], expected) in [
        ("gaussian-mean", [30.0, 5.0], [("mean", 30.0), ("precision", 0.04)]),
        ("gaussian", [30.0, 5.0], [("mean", 30.0), ("beta", 0.04)]),
        ("poisson", [30.0, 5.0], [("shape", 36.0), ("rate", 1.2)]),
        // The flat prior's standard deviation is impossible at this mean.
        ("bernoulli", [0.02, 0.01], [("a", 3.9), ("b", 191.1)]),
    ] {
        let mut session = open_demo(demo);
        session.set_parameters(&[("prior-sd", &[sd]), ("prior-mean", &[mean])]).unwrap();
        let prior = get_prior(&mut session);
        for (field, value) in expected {
            assert_close(&prior[field], value, 1e-12);
        }
        assert_eq!(read_setting(&open_link(&create_link(&session)), "prior-sd"), [sd], "{demo}");
    }
}

#[test]
fn each_alternative_sets_its_parameter_and_reads_back() {
    for demo in list_tested_demos() {
        for control in open_demo(demo).metadata().controls {
            let Some(stored_key) = control.alternative_to else { continue };
            let mut session = open_demo(demo);
            let stored = read_setting(&session, stored_key);
            let doubled: Vec<_> = get_control_values(&control).iter().map(|value| 2.0 * value).collect();
            set_parameter(&mut session, control.key, &doubled);
            assert_close(&json!(read_setting(&session, control.key)[0]), doubled[0], 1e-9);
            let variance_ratio = if control.key.ends_with("sd") { 4.0 } else { 2.0 };
            let ratio = if stored_key.ends_with("precision") { 1.0 / variance_ratio } else { variance_ratio };
            assert_close(&json!(read_setting(&session, stored_key)[0]), ratio * stored[0], 1e-9);
        }
    }
}

#[test]
fn an_impossible_prior_is_refused_with_its_cause() {
    for (demo, key, values, expected_key) in [
        ("bernoulli", "prior-sd", &[0.6][..], "problem.below"),
        ("bernoulli", "prior-interval", &[0.3, 0.1, 0.9], "probe.value"),
        ("bernoulli", "prior-interval", &[10.0, 30.0, 0.9], "probe.value"),
        ("bernoulli", "prior-interval", &[0.1, 0.3, 90.0], "problem.mass"),
        ("poisson", "prior-interval", &[0.0, 3.0, 0.9], "probe.value"),
        ("gaussian", "prior-noise-interval", &[-1.0, 3.0, 0.9], "probe.value"),
        ("gaussian-mean", "prior-sd", &[1e-200], "problem.overflow"),
    ] {
        let mut session = open_demo(demo);
        let link = create_link(&session);
        let error = session.set(key, 0, values, MatrixForm::Declared, Phase::Finished).unwrap_err();
        assert_eq!(error.key, expected_key, "{demo} {key} {values:?}");
        check_text(demo, &error, key);
        assert_eq!(create_link(&session), link);
    }
}

#[test]
fn the_reference_prior_follows_the_data_until_the_prior_is_set() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        let controls = session.metadata().controls;
        if !controls.iter().any(|control| control.key == "reference-prior") {
            continue;
        }
        let columns = make_columns(&session, 1);
        set_parameter(&mut session, "reference-prior", &[1.0]);
        for t in [0.0, 0.5, 1.0, 20.0] {
            for index in 0..session.metadata().quantities.len() {
                session.set_question(index, 2).unwrap();
                draw_and_check(&mut session, t, demo);
            }
        }
        load_columns(&mut session, &columns);
        let mut loaded_first = open_demo(demo);
        load_columns(&mut loaded_first, &columns);
        set_parameter(&mut loaded_first, "reference-prior", &[1.0]);
        assert_eq!(get_prior(&mut session), get_prior(&mut loaded_first), "{demo}");
        assert_eq!(get_prior(&mut open_link(&create_link(&session))), get_prior(&mut session), "{demo}");

        let key = controls.iter().find(|control| control.key.starts_with("prior-")).unwrap().key;
        let changed: Vec<_> = read_setting(&session, key).iter().map(|value| value + 1.0).collect();
        set_parameter(&mut session, key, &changed);
        assert_eq!((read_setting(&session, "reference-prior"), read_setting(&session, key)), (vec![0.0], changed));
    }
}

#[test]
fn a_reference_prior_is_drawn_on_the_scale_of_the_data() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        if !session.metadata().controls.iter().any(|control| control.key == "reference-prior") {
            continue;
        }
        set_parameter(&mut session, "reference-prior", &[1.0]);
        let [before_data, after_data] = [0.0, 10.0].map(|t| {
            let panels = session.frame(t, &bayescope_scene::Viewport::default()).panels.iter();
            let main_panels = panels.filter(|panel| panel.kind == bayescope_scene::frame::PanelKind::Main);
            main_panels.map(|panel| (panel.id, panel.domain())).collect::<Vec<_>>()
        });
        for ((id, before), (_, after)) in before_data.into_iter().zip(after_data) {
            let ratios = [0, 1].map(|axis| before[axis].width() / after[axis].width());
            assert!(ratios.iter().all(|&ratio| ratio < 30.0), "{demo}, panel {id}: width ratios {ratios:?}");
        }
    }
}

#[test]
fn reference_priors_give_the_classical_answers() {
    let mut coin = open_summary("bernoulli", "trials", &[10.0, 7.0]);
    set_parameter(&mut coin, "reference-prior", &[1.0]);
    assert_eq!(get_results(&mut coin, 0)["posterior"], json!({ "family": "beta", "a": 7.5, "b": 3.5 }));

    // Student's t with 4 degrees of freedom has the 97.5 % quantile 2.776445.
    let mut gaussian = open_summary("gaussian", "moments", &[5.0, 10.0, 5.0_f64.sqrt()]);
    set_parameter(&mut gaussian, "reference-prior", &[1.0]);
    assert_close(&get_results(&mut gaussian, 0)["intervals"][0]["high"], 12.776_445, 1e-4);

    // SciPy's `linregress`.
    let mut regression = open_demo("linear-regression");
    regression.set_parameters(&[("size", &[2.0]), ("reference-prior", &[1.0])]).unwrap();
    regression.select_source("stopping-distance").unwrap();
    let intervals = &get_results(&mut regression, 50)["intervals"];
    assert_close(&intervals[0]["mean"], -17.579_094_89, 1e-6);
    assert_close(&intervals[1]["mean"], 3.932_408_759, 1e-6);
}
