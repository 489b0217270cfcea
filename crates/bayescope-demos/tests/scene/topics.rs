//! `lda`: planted topics, identities between counts and results, degenerate corpora, and editing.

use bayescope_scene::{Dataset, Session, Viewport};
use serde_json::Value;

use crate::frame_inspection::from_json;
use crate::support::{
    create_link, create_pointer, draw_and_check, get_control_values, get_final_results, get_results, open_demo,
    open_link, set_parameter, to_json,
};

fn read_alphas(list: &Value) -> Vec<Vec<f64>> {
    list.as_array().unwrap().iter().map(|dirichlet| from_json(&dirichlet["alpha"])).collect()
}

fn compute_mass(alpha: &[f64], is_included: impl Fn(usize) -> bool) -> f64 {
    (0..alpha.len()).filter(|&word| is_included(word)).map(|word| alpha[word]).sum::<f64>() / alpha.iter().sum::<f64>()
}

/// Each text is a document, whose words are separated by spaces.
fn load_texts(texts: &[&str]) -> Session {
    let (mut vocabulary, mut columns) = (Vec::new(), vec![Vec::new(), Vec::new()]);
    for (document, text) in texts.iter().enumerate() {
        for word in text.split_whitespace() {
            if !vocabulary.contains(&word) {
                vocabulary.push(word);
            }
            columns[0].push(document as f64);
            columns[1].push(vocabulary.iter().position(|&other| other == word).unwrap() as f64);
        }
    }
    let labels = [vec!["text"; texts.len()].join("\n"), vocabulary.join("\n")];
    let mut session = open_demo("lda");
    session.load(&Dataset::with_literal_names(&["document".into(), "word".into()], &labels, columns)).unwrap();
    session
}

#[test]
fn each_theme_is_found_and_keeps_its_number_under_any_seed_and_algorithm() {
    let mut session = open_demo("lda");
    set_parameter(&mut session, "by-count", &[0.0]);
    for (algorithm, seed) in [(0.0, 1.0), (0.0, 2.0), (0.0, 3.0), (1.0, 1.0), (1.0, 2.0)] {
        set_parameter(&mut session, "algorithm", &[algorithm]);
        set_parameter(&mut session, "run-seed", &[seed]);
        for (theme, alpha) in read_alphas(&get_final_results(&mut session)["topics"]).iter().enumerate() {
            let mass = compute_mass(alpha, |word| (word + 29 - 7 * theme) % 28 < 8);
            assert!(mass > 0.75, "algorithm {algorithm}, seed {seed}: theme {theme} has a mass of {mass}");
        }
    }
}

#[test]
fn the_bars_are_found_as_rows_and_then_columns() {
    let mut session = open_demo("lda");
    session.load_preset(Some("bars")).unwrap();
    for (topic, alpha) in read_alphas(&get_final_results(&mut session)["topics"]).iter().enumerate() {
        let mass = compute_mass(alpha, |word| if topic < 5 { word / 5 == topic } else { word % 5 == topic - 5 });
        assert!(mass > 0.85, "bar {topic} has a mass of {mass}");
    }
}

#[test]
fn one_topic_has_the_evidence_of_a_polya_urn() {
    let mut session = load_texts(&["a b a", "c a"]);
    set_parameter(&mut session, "k", &[1.0]);
    set_parameter(&mut session, "beta", &[1.0]);
    let expected = (1.0_f64 / 3.0 * (1.0 / 4.0) * (2.0 / 5.0) * (1.0 / 6.0) * (3.0 / 7.0)).ln();
    assert!((get_final_results(&mut session)["elbo"].as_f64().unwrap() - expected).abs() < 1e-6);
}

#[test]
fn the_default_topic_count_is_that_of_separate_vocabularies_and_rows_get_their_documents_proportions() {
    let texts = ["a b c a b c a b", "d e f d e f d e", "g h i g h i g h"].repeat(6);
    let mut session = load_texts(&texts);
    let control = session.metadata().controls.into_iter().find(|control| control.key == "k").unwrap();
    assert_eq!(get_control_values(&control), [3.0]);
    let documents = read_alphas(&get_final_results(&mut session)["documents"]);
    let page = to_json(&session.row_results(session.step_count(), 4, 20).unwrap());
    let columns: Vec<Vec<f64>> = from_json(&page["columns"]);
    for row in 4..24 {
        assert_eq!(columns[0][row - 4], (row / 8 + 1) as f64);
        for topic in 0..3 {
            let expected = compute_mass(&documents[row / 8], |other| other == topic);
            assert!((columns[topic + 1][row - 4] - expected).abs() < 1e-12);
        }
    }
    assert_eq!(get_final_results(&mut open_link(&create_link(&session))), get_final_results(&mut session));
}

#[test]
fn degenerate_corpora_are_drawn_and_every_token_is_counted_once() {
    let corpora: [&[&str]; 4] = [&["a"], &["a b c a"], &["", "a b", "", "b b", ""], &["", ""]];
    for texts in corpora {
        for (topic_count, algorithm) in [(1.0, 0.0), (32.0, 0.0), (32.0, 1.0)] {
            let mut session = load_texts(texts);
            set_parameter(&mut session, "k", &[topic_count]);
            set_parameter(&mut session, "algorithm", &[algorithm]);
            draw_and_check(&mut session, 2.5, &format!("{texts:?}, K = {topic_count}"));
            let results = get_results(&mut session, 3);
            let documents = read_alphas(&results["documents"]);
            assert_eq!(documents.len(), texts.len());
            for (alpha, text) in documents.iter().zip(texts) {
                let count = alpha.iter().sum::<f64>() - topic_count * results["model"]["alpha"].as_f64().unwrap();
                assert!((count - text.split_whitespace().count() as f64).abs() < 1e-4, "{texts:?}: {count}");
            }
        }
    }
}

#[test]
fn a_click_adds_a_word_to_a_document_and_a_drag_stays_within_the_corpus() {
    let mut session = load_texts(&["a a", "b c"]);
    set_parameter(&mut session, "counts", &[1.0]);
    session.frame(5.0, &Viewport::default());
    session.press(&create_pointer("counts", [2.2, 0.1])).unwrap();
    assert_eq!(get_results(&mut session, 1)["data"], to_json(&[[0.0, 0.0, 1.0, 1.0, 0.0], [0.0, 0.0, 1.0, 2.0, 2.0]]));
    session.drag([50.0, 50.0]).unwrap();
    session.release().unwrap();
    assert_eq!(get_results(&mut session, 1)["data"], to_json(&[[0.0, 0.0, 1.0, 1.0, 1.0], [0.0, 0.0, 1.0, 2.0, 2.0]]));
}
