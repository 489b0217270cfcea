//! Validating during accumulation rejects the same inputs as validating first, and gives the same statistic otherwise.

use bayescope::{CategoryCounts, Moments, Rng, Statistic, Support};

const EDGE_VALUES: [f64; 16] = [
    f64::NAN,
    -f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    -1e200,
    1.000_001e100,
    -1e100,
    9e15,
    5e-324,
    -0.0,
    -1.0,
    0.5,
    1.000_000_000_000_000_2,
    2.0,
    7.0,
];

/// Inserts each edge value at three rows, and passes both statistics to `compare` if the value is in `support`.
fn check_edge_values<S: Statistic>(empty: &S, support: Support, columns: &[Vec<f64>], compare: impl Fn(&S, &S)) {
    let row_count = columns[0].len();
    for (value, row) in
        EDGE_VALUES.into_iter().flat_map(|value| [0, row_count / 3, row_count - 1].map(|row| (value, row)))
    {
        let mut columns = columns.to_vec();
        let column = row % columns.len();
        columns[column][row] = value;
        let columns: Vec<_> = columns.iter().map(Vec::as_slice).collect();
        let mut fused = empty.clone();
        let mut reference = empty.clone();
        let error_message = fused.add_checked(&columns, support).err().map(|error| error.to_string());
        assert_eq!(
            error_message,
            support.check(columns.len(), &columns).err().map(|error| error.to_string()),
            "{value}"
        );
        if error_message.is_none() {
            for row in 0..row_count {
                reference.add(&columns.iter().map(|column| column[row]).collect::<Vec<_>>(), 1.0);
            }
            compare(&fused, &reference);
        }
    }
}

#[test]
fn category_counts_validate_while_accumulating() {
    for (size, row_count) in [1, 2, 3, 7, 8, 32, 33].into_iter().flat_map(|size| [(size, 1), (size, 45), (size, 4999)])
    {
        let rng = &mut Rng::new(1, 0, 0);
        let column = (0..row_count).map(|_| (rng.uniform() * size as f64).floor()).collect();
        let support = Support::Integer { max: (size - 1) as f64 };
        check_edge_values(&CategoryCounts::empty(size), support, &[column], |fused, reference| {
            assert_eq!(fused, reference);
        });
    }
}

#[test]
fn moments_validate_while_accumulating() {
    for (size, row_count) in [1, 2, 5].into_iter().flat_map(|size| [(size, 1), (size, 45), (size, 4999)]) {
        let rng = &mut Rng::new(1, 0, 0);
        let columns: Vec<_> = (0..size).map(|_| rng.normals(row_count)).collect();
        check_edge_values(&Moments::empty(size), Support::Real, &columns, |fused, reference| {
            let scale = |i: usize| reference.scatter()[i * size + i].sqrt();
            for i in 0..size {
                assert!((fused.mean()[i] - reference.mean()[i]).abs() <= 1e-12 * scale(i));
                for j in 0..size {
                    let difference = fused.scatter()[i * size + j] - reference.scatter()[i * size + j];
                    assert!(difference.abs() <= 1e-12 * scale(i) * scale(j));
                }
            }
        });
    }
}
