//! Pairs the clusters of two fits, whose numbering is arbitrary.

/// For each row of a table of finite gains, its column in the one-to-one assignment of greatest total gain.
///
/// Where there are more rows than `column_count`, the rows left over get distinct numbers from `column_count` up. This is the
/// Hungarian method, in O(n³).
#[inline]
pub fn best_matching(row_count: usize, column_count: usize, gain: &dyn Fn(usize, usize) -> f64) -> Vec<usize> {
    let size = row_count.max(column_count);
    let cost = |row: usize, column: usize| if column < column_count { -gain(row, column) } else { 0.0 };
    // Each search starts from the spare column `size`, which holds the row being inserted.
    let mut matched_row: Vec<Option<usize>> = vec![None; size + 1];
    let (mut row_potential, mut column_potential) = (vec![0.0; row_count], vec![0.0; size + 1]);
    for new_row in 0..row_count {
        matched_row[size] = Some(new_row);
        let (mut slack, mut predecessor) = (vec![f64::INFINITY; size + 1], vec![size; size + 1]);
        let mut visited = vec![false; size + 1];
        let mut column = size;
        while let Some(row) = matched_row[column] {
            visited[column] = true;
            let mut nearest = size;
            for next in (0..size).filter(|&next| !visited[next]) {
                let reduced = cost(row, next) - row_potential[row] - column_potential[next];
                if reduced < slack[next] {
                    (slack[next], predecessor[next]) = (reduced, column);
                }
                if nearest == size || slack[next] < slack[nearest] {
                    nearest = next;
                }
            }
            let step = slack[nearest];
            for other in 0..=size {
                if let (true, Some(row)) = (visited[other], matched_row[other]) {
                    row_potential[row] += step;
                    column_potential[other] -= step;
                } else {
                    slack[other] -= step;
                }
            }
            column = nearest;
        }
        while column != size {
            matched_row[column] = matched_row[predecessor[column]];
            column = predecessor[column];
        }
    }
    (0..row_count).filter_map(|row| matched_row.iter().position(|&matched| matched == Some(row))).collect()
}
