//! The mixtures' result columns for each row.

use bayescope_scene::Session;

use crate::frame_inspection::from_json;
use crate::support::{get_results, open_demo, set_parameter, to_json};

fn read_columns(session: &mut Session, step: u32, start: usize, count: usize) -> Vec<Vec<f64>> {
    from_json(&to_json(&session.row_results(step, start, count).unwrap())["columns"])
}

#[test]
fn clusters_are_numbered_as_on_the_page_and_probabilities_sum_to_the_cluster_sizes() {
    let mut session = open_demo("gaussian-mixture");
    let results = get_results(&mut session, 7);
    let (labels, numbers): (Vec<f64>, Vec<f64>) = (from_json(&results["labels"]), from_json(&results["shownAs"]));
    let columns = read_columns(&mut session, 7, 0, usize::MAX);
    assert_eq!(columns[0], labels.iter().map(|&label| numbers[label as usize]).collect::<Vec<_>>());
    let [prior, posterior]: [Vec<f64>; 2] =
        [&results["model"], &results].map(|object| from_json(&object["weights"]["alpha"]));
    for (index, &number) in numbers.iter().enumerate() {
        let size: f64 = columns[number as usize].iter().sum();
        assert!((size - (posterior[index] - prior[index])).abs() < 1e-9, "cluster {number}");
    }
    let page = read_columns(&mut session, 7, 20, 5);
    assert_eq!(page, columns.iter().map(|column| column[20..25].to_vec()).collect::<Vec<_>>());
}

#[test]
fn the_probabilities_of_a_sampler_match_the_frequencies_of_its_labels() {
    for algorithm in [0.0, 2.0] {
        let mut session = open_demo("poisson-mixture");
        session.select_source("insect-sprays").unwrap();
        set_parameter(&mut session, "algorithm", &[algorithm]);
        set_parameter(&mut session, "iterations", &[440.0]);
        let columns = read_columns(&mut session, 440, 0, usize::MAX);
        let mut frequencies = vec![0.0; columns[0].len()];
        for step in 41..=440 {
            let results = get_results(&mut session, step);
            let numbers: Vec<f64> = from_json(&results["shownAs"]);
            for (frequency, label) in frequencies.iter_mut().zip(from_json::<Vec<f64>>(&results["labels"])) {
                *frequency += f64::from(numbers[label as usize] == 1.0) / 400.0;
            }
        }
        assert!(columns[1].iter().any(|probability| (0.2..0.8).contains(probability)), "no point is uncertain");
        // Four standard errors of a frequency over 400 sweeps and of a mean over 64, together.
        for (probability, frequency) in columns[1].iter().zip(frequencies) {
            assert!((probability - frequency).abs() < 0.13, "{probability}, but sampled {frequency}");
        }
    }
}

#[test]
fn a_comparison_classifies_its_held_out_points_too() {
    let mut session = open_demo("gaussian-mixture");
    session.select_source("old-faithful").unwrap();
    set_parameter(&mut session, "algorithm", &[3.0]);
    assert_eq!(read_columns(&mut session, 5, 0, usize::MAX)[0].len(), 272);
}
