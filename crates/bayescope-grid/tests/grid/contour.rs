//! Contours and mass levels.

use std::f64::consts::PI;

use bayescope_grid::{Axis, Grid, Polyline, TooManyContourPoints, contours, filled_contours, mass_levels};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{create_seeded_config, tabulate_function};

fn create_unit_grid(width: usize, height: usize) -> Grid {
    Grid { x: Axis::new(0.0, width as f64 - 1.0, width), y: Axis::new(0.0, height as f64 - 1.0, height) }
}

fn as_points(line: &Polyline) -> &[[f64; 2]] {
    line.as_chunks().0
}

fn is_closed(line: &Polyline) -> bool {
    as_points(line).first() == as_points(line).last()
}

fn compute_signed_area(lines: &[Polyline]) -> f64 {
    lines
        .iter()
        .flat_map(|ring| as_points(ring).windows(2))
        .map(|s| (s[0][0] * s[1][1] - s[1][0] * s[0][1]) / 2.0)
        .sum()
}

fn generate_field(value: impl Strategy<Value = f64> + Clone) -> impl Strategy<Value = (Grid, Vec<f64>)> {
    (2..14_usize, 2..9_usize).prop_flat_map(move |(w, h)| (Just(create_unit_grid(w, h)), vec(value.clone(), w * h)))
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn every_crossed_edge_is_visited_once((grid, values) in generate_field(-1.0..1.0), levels in vec(-1.0..1.0, 0..5)) {
        let width = grid.x.count;
        for (&level, lines) in levels.iter().zip(contours(&values, grid, &levels).unwrap()) {
            let mut actual: Vec<_> = lines.iter().flat_map(|l| &as_points(l)[usize::from(is_closed(l))..]).collect();
            let horizontal_edges = (0..values.len()).filter(|i| i % width + 1 < width).map(|i| (i, i + 1, [1.0, 0.0]));
            let vertical_edges = (width..values.len()).map(|i| (i - width, i, [0.0, 1.0]));
            for (a, b, [dx, dy]) in horizontal_edges.chain(vertical_edges).filter(|&(a, b, _)| (values[a] > level) != (values[b] > level)) {
                let t = (level - values[a]) / (values[b] - values[a]);
                let [x, y] = [(a % width) as f64 + t * dx, (a / width) as f64 + t * dy];
                actual.swap_remove(actual.iter().position(|p| (p[0] - x).hypot(p[1] - y) < 1e-12).expect("a crossing"));
            }
            prop_assert!(actual.is_empty());
        }
    }

    #[test]
    fn the_regions_above_and_below_tile_the_grid((grid, values) in generate_field(-1.0..1.0), level in -1.0..1.0) {
        let negated: Vec<f64> = values.iter().map(|value| -value).collect();
        let above = compute_signed_area(&filled_contours(&values, grid, &[level]).unwrap()[0]);
        let below = compute_signed_area(&filled_contours(&negated, grid, &[-level]).unwrap()[0]);
        prop_assert!((above + below - grid.x.max * grid.y.max).abs() < 1e-10);
    }

    #[test]
    fn extreme_and_non_finite_values_give_well_formed_lines(
        (grid, values) in generate_field(prop::sample::select(
            &[0.0, 1.0, 2.0, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY, f64::NEG_INFINITY][..]
        ))
    ) {
        let is_on_edge = |&[x, y]: &[f64; 2]| x == 0.0 || y == 0.0 || x == grid.x.max || y == grid.y.max;
        for line in contours(&values, grid, &[1.0, 0.0, 1.0, f64::MIN]).unwrap().iter().flatten() {
            let path = as_points(line);
            prop_assert!(is_closed(line) || is_on_edge(&path[0]) && is_on_edge(&path[path.len() - 1]));
            for step in path.windows(2).map(|s| (s[1][0] - s[0][0]).abs().max((s[1][1] - s[0][1]).abs())) {
                prop_assert!(step > 0.0 && step <= 1.0);
            }
        }
        prop_assert!(filled_contours(&values, grid, &[1.0]).unwrap()[0].iter().all(is_closed));
    }

    #[test]
    fn a_mass_level_takes_the_fewest_cells_that_hold_the_mass(cells in vec(1000..1040_u32, 1..200), mass in 0.01..0.99) {
        let values: Vec<f64> = cells.into_iter().map(f64::from).collect();
        let above = |level: f64| values.iter().filter(|&&value| value > level).sum::<f64>();
        let level = mass_levels(&values, &[mass], None)[0];
        prop_assert!(above(level) >= mass * above(0.0) && above(level.next_up()) < mass * above(0.0));
    }
}

#[test]
fn a_saddle_is_resolved_by_its_center_value() {
    let saddle = [1.0, 0.0, 0.0, 1.0];
    let regions = filled_contours(&saddle, create_unit_grid(2, 2), &[0.4, 0.6]).unwrap();
    assert_eq!([regions[0].len(), regions[1].len()], [1, 2]);
}

#[test]
fn mass_levels_of_a_gaussian_give_its_circles() {
    // The 99 % circle fits, but 0.3 % of the mass is outside the grid.
    let axis = Axis::new(-3.2, 3.2, 301);
    let grid = Grid { x: axis, y: axis };
    let values = tabulate_function(grid, |x, y| (-(x * x + y * y) / 2.0).exp() / (2.0 * PI));
    let masses = [0.5, 0.95, 0.99];
    let levels = mass_levels(&values, &masses, Some(1.0 / grid.cell_area()));
    for (mass, lines) in masses.into_iter().zip(contours(&values, grid, &levels).unwrap()) {
        assert_eq!(lines.len(), 1);
        assert!((compute_signed_area(&lines) / (-2.0 * PI * (1.0 - mass).ln()) - 1.0).abs() < 2e-3);
    }
    assert_eq!(mass_levels(&values, &[0.9999], Some(1.0 / grid.cell_area())), [0.0]);
}

#[test]
fn too_many_contour_points_are_rejected() {
    let grid = create_unit_grid(1000, 40);
    let stripes = tabulate_function(grid, |_, y| y % 2.0);
    assert_eq!(contours(&stripes, grid, &[0.5; 300]), Err(TooManyContourPoints));
}
