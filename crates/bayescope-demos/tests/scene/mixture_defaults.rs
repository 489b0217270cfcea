//! The default prior and cluster count of the mixture demos, tested by simulation.

use bayescope::Rng;
use bayescope_scene::Session;
use serde_json::Value;

use crate::frame_inspection::{from_json, read_caption_numbers, read_setting};
use crate::support::{
    INPUTS, create_link, get_results, load_columns, open_demo, open_with_columns, read_csv, set_parameter,
};

const GAUSSIAN: &str = "gaussian-mixture";
const POISSON: &str = "poisson-mixture";

/// The scene's K, which must also be where its ELBO chart is highest.
fn read_cluster_count(session: &mut Session) -> usize {
    let cluster_count = read_setting(session, "k")[0];
    assert_eq!(read_caption_numbers(session, 0.0, "by-count")[0], cluster_count, "the chart's maximum");
    cluster_count as usize
}

/// The mean and standard deviation in the first column of each cluster at the end of the run, from left to right.
fn read_clusters(session: &mut Session) -> Vec<[f64; 2]> {
    let read_cluster = |component: &Value| {
        let [scale, dof] = [&component["scale"][0][0], &component["dof"]].map(from_json::<f64>);
        [from_json(&component["mean"][0]), (scale * dof).powf(-0.5)]
    };
    let mut clusters: Vec<_> =
        get_results(session, 100)["components"].as_array().unwrap().iter().map(read_cluster).collect();
    clusters.sort_by(|a, b| a[0].total_cmp(&b[0]));
    clusters
}

/// `size` points of unit variance around each center. Coordinates that a center lacks are 0.
fn simulate_clusters(centers: &[Vec<f64>], size: usize, dimension: usize, seed: u32) -> Vec<Vec<f64>> {
    let rng = &mut Rng::new(seed, 0, 0);
    let mut simulate_column = |column: usize| -> Vec<f64> {
        let centers = centers.iter().cycle().take(size * centers.len());
        centers.map(|center| center.get(column).unwrap_or(&0.0) + rng.normal()).collect()
    };
    (0..dimension).map(&mut simulate_column).collect()
}

fn place_on_line(positions: &[f64]) -> Vec<Vec<f64>> {
    positions.iter().map(|&x| vec![x]).collect()
}

/// Every case must give its K, but for at most `max_miss_count` that chance may defeat.
fn assert_cluster_counts(demo: &str, cases: Vec<(String, usize, Vec<Vec<f64>>)>, max_miss_count: usize) {
    let mut misses = Vec::new();
    for (name, expected, columns) in cases {
        let actual = read_cluster_count(&mut open_with_columns(demo, &columns));
        if actual != expected {
            misses.push(format!("{name}: K = {actual}, expected {expected}"));
        }
    }
    assert!(misses.len() <= max_miss_count, "{misses:#?}");
}

#[test]
fn the_fixtures_give_their_clusters() {
    assert_eq!(read_cluster_count(&mut open_with_columns(GAUSSIAN, &read_csv(INPUTS, "default-k.csv"))), 1);
    for (name, means) in [("two-tight-clusters", &[0.0, 100.0][..]), ("near-pair-far-third", &[0.0, 10.0, 200.0])] {
        let mut session = open_with_columns(GAUSSIAN, &read_csv(INPUTS, &format!("{name}.csv")));
        assert_eq!(read_cluster_count(&mut session), means.len(), "{name}");
        for ([mean, deviation], expected) in read_clusters(&mut session).into_iter().zip(means) {
            assert!((mean - expected).abs() < 0.5 && (deviation - 1.0).abs() < 0.25, "{name}: {mean} ± {deviation}");
        }
    }
}

#[test]
fn one_gaussian_is_one_cluster() {
    let mut cases = Vec::new();
    for dimension in [1, 2, 5] {
        for (seed, size) in (0..).zip([1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 400]) {
            cases.push((
                format!("D = {dimension}, N = {size}"),
                1,
                simulate_clusters(&[vec![]], size, dimension, seed),
            ));
        }
    }
    assert_cluster_counts(GAUSSIAN, cases, 1);
}

#[test]
fn separated_clusters_are_counted_in_any_layout_and_dimension() {
    let grid: Vec<_> = (0..9).map(|index| vec![f64::from(index % 3 * 10), f64::from(index / 3 * 10)]).collect();
    let layouts = [
        ("close pair", place_on_line(&[0.0, 7.0]), &[1, 2, 8][..]),
        ("distant pair", place_on_line(&[0.0, 1e5]), &[1, 3]),
        ("pair and a distant third", place_on_line(&[0.0, 10.0, 200.0]), &[1, 2, 4]),
        ("two pairs", place_on_line(&[0.0, 10.0, 500.0, 510.0]), &[1, 2]),
        ("row of 12", place_on_line(&(0..12).map(|index| f64::from(index * 12)).collect::<Vec<_>>()), &[1, 2]),
        ("grid", grid, &[2, 3]),
    ];
    let mut cases = Vec::new();
    for (name, centers, dimensions) in layouts {
        for &dimension in dimensions {
            for size in [30, 70] {
                let columns = simulate_clusters(&centers, size, dimension, cases.len() as u32);
                cases.push((format!("{name}, D = {dimension}, {size} each"), centers.len(), columns));
            }
        }
    }
    assert_cluster_counts(GAUSSIAN, cases, 0);
}

#[test]
fn units_correlation_and_unequal_clusters_do_not_change_the_count() {
    let three = || simulate_clusters(&[vec![0.0, 0.0], vec![9.0, 0.0], vec![4.0, 40.0]], 60, 2, 1);
    let transform = |columns: Vec<Vec<f64>>, map: &dyn Fn(usize, f64, f64) -> [f64; 2]| -> Vec<Vec<f64>> {
        let points = columns[0].iter().zip(&columns[1]).enumerate().map(|(row, (&x, &y))| map(row, x, y));
        <[_; 2]>::from(points.map(<(f64, f64)>::from).unzip::<_, _, Vec<_>, Vec<_>>()).into()
    };
    let single = || simulate_clusters(&[vec![]], 300, 2, 2);
    let cases = [
        ("tiny and huge units", 3, transform(three(), &|_, x, y| [x * 1e-9, y * 1e12])),
        ("distant origin", 3, transform(three(), &|_, x, y| [x + 1e9, y - 1e7])),
        ("correlated", 3, transform(three(), &|_, x, y| [x + y, x + 1.3 * y])),
        ("one correlated cluster", 1, transform(single(), &|_, x, y| [x, x + 0.05 * y])),
        (
            "parallel ellipses",
            2,
            transform(single(), &|row, x, y| [10.0 * x + y, 10.0 * x - y + 12.0 * (row % 2) as f64]),
        ),
        ("rare cluster", 2, transform(single(), &|row, x, y| [x + 15.0 * f64::from(row < 10), y])),
        (
            "unequal widths",
            2,
            transform(single(), &|row, x, y| if row < 150 { [x / 30.0, y / 30.0] } else { [x + 8.0, y] }),
        ),
    ];
    assert_cluster_counts(GAUSSIAN, cases.map(|(name, count, columns)| (name.into(), count, columns)).into(), 0);
}

#[test]
fn rounding_does_not_make_clusters() {
    let mut cases = Vec::new();
    for (positions, dimension) in [(&[0.0][..], 1), (&[0.0], 2), (&[0.0, 9.0], 1), (&[0.0, 9.0], 2)] {
        for resolution in [0.3, 0.6, 1.2] {
            let mut columns = simulate_clusters(&place_on_line(positions), 300, dimension, cases.len() as u32);
            columns.iter_mut().flatten().for_each(|x| *x = (*x / resolution).round());
            cases.push((format!("{positions:?}, D = {dimension}, to {resolution}"), positions.len(), columns));
        }
    }
    // As in Galton's heights, the extreme values lie off the grid.
    let mut clamped = simulate_clusters(&[vec![]], 900, 2, 0);
    clamped.iter_mut().flatten().for_each(|x| *x = (1.8 * *x).round().clamp(-4.5, 4.5));
    cases.push(("clamped".into(), 1, clamped));
    cases.push(("two values".into(), 2, vec![[0.0, 1.0].repeat(40)]));
    cases.push(("constant".into(), 1, vec![vec![7.0; 50]]));
    assert_cluster_counts(GAUSSIAN, cases, 0);
}

#[test]
fn poisson_rates_are_counted() {
    let rates: [&[f64]; 9] = [
        &[0.0],
        &[0.3],
        &[6.0],
        &[5e4],
        &[2.0, 15.0],
        &[1.0, 15.0, 1000.0],
        &[3.0, 1e6, 1.1e6],
        &[2.0, 20.0, 60.0, 120.0, 200.0, 300.0, 420.0, 560.0, 720.0],
        &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 400.0],
    ];
    let mut cases = Vec::new();
    for rates in rates {
        for size in [20, 300] {
            let rng = &mut Rng::new(cases.len() as u32, 0, 0);
            let counts = rates.iter().cycle().take(size * rates.len()).map(|&rate| rng.poisson(rate)).collect();
            cases.push((format!("{rates:?}, {size} each"), rates.chunk_by(|a, b| a == b).count(), vec![counts]));
        }
    }
    assert_cluster_counts(POISSON, cases, 0);
}

#[test]
fn built_in_data_have_their_known_groups() {
    for (demo, source, expected) in
        [(GAUSSIAN, "old-faithful", 2), (GAUSSIAN, "penguins", 3), (POISSON, "insect-sprays", 2)]
    {
        let mut session = open_demo(demo);
        session.select_source(source).unwrap();
        assert_eq!(read_cluster_count(&mut session), expected, "{source}");
    }
}

#[test]
fn many_rows_are_counted_on_a_subsample() {
    let mut session =
        open_with_columns(GAUSSIAN, &simulate_clusters(&place_on_line(&[0.0, 10.0, 200.0]), 40_000, 1, 0));
    assert_eq!(read_cluster_count(&mut session), 3);
    assert!(read_caption_numbers(&mut session, 0.0, "by-count")[1] < 4000.0);
}

#[test]
fn k_is_chosen_under_the_users_prior_and_the_users_k_stays() {
    let columns = || simulate_clusters(&place_on_line(&[0.0, 10.0]), 30, 2, 0);
    let mut session = open_demo(GAUSSIAN);
    // This prior is sure that a cluster's standard deviation is 100.
    set_parameter(&mut session, "prior-dof", &[1000.0]);
    set_parameter(&mut session, "prior-scale", &[1e-7, 0.0, 0.0, 1e-7]);
    load_columns(&mut session, &columns());
    assert_eq!(read_cluster_count(&mut session), 1);

    let mut session = open_demo(GAUSSIAN);
    set_parameter(&mut session, "k", &[5.0]);
    load_columns(&mut session, &columns());
    assert_eq!(read_setting(&session, "k"), [5.0]);
    assert_eq!(
        read_setting(&session, "prior-scale"),
        read_setting(&open_with_columns(GAUSSIAN, &columns()), "prior-scale")
    );
}

#[test]
fn a_search_in_slices_gives_the_same_scene() {
    for (demo, source) in [(GAUSSIAN, "old-faithful"), (POISSON, "insect-sprays")] {
        let (mut blocking, mut sliced) = (open_demo(demo), open_demo(demo));
        blocking.select_source(source).unwrap();
        sliced.slice_searches();
        assert_eq!(sliced.select_source(source).unwrap_err().key, "search-pending");
        assert_eq!(sliced.metadata().source, "simulated");
        let mut slice_count = 1;
        while !sliced.advance_search(0.0) {
            slice_count += 1;
        }
        assert!(slice_count > 20, "{demo}: {slice_count} slices");
        sliced.select_source(source).unwrap();
        assert_eq!(create_link(&sliced), create_link(&blocking));
    }
}
