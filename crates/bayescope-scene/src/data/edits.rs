//! The user's edits to the points, stored separately from the source data so that either can change alone.

use crate::message::Message;

/// The maximum number of inserted points, and of removed points.
pub const MAX_EDITS: usize = 10_000;

/// A moved point is a removal and an insertion at the same index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// In the order of the edited data.
    pub inserted: Vec<InsertedPoint>,
    /// Rows of the source, ascending.
    pub removed: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InsertedPoint {
    /// The source row that this point precedes.
    pub before_row: usize,
    pub point: Vec<f64>,
    /// Whether the point is excluded from the data because its category index is at least the category count.
    pub is_hidden: bool,
}

/// What an index into the edited data refers to.
struct EditPosition {
    /// The number of inserted points, including hidden ones, before the index.
    inserted_count: usize,
    /// The source row at the index, unless `is_inserted`.
    row: usize,
    /// Whether the point at the index is `inserted[inserted_count]`.
    is_inserted: bool,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.inserted.is_empty() && self.removed.is_empty()
    }

    pub fn apply(&self, source: &[f64], column: usize) -> Vec<f64> {
        let mut edited = Vec::with_capacity(source.len() + self.inserted.len());
        let mut removed = self.removed.iter().copied().peekable();
        let mut next_row = 0;
        let mut copy_to = |edited: &mut Vec<f64>, end: usize| {
            let end = end.min(source.len());
            while let Some(row) = removed.next_if(|&row| row < end) {
                edited.extend_from_slice(&source[next_row..row]);
                next_row = row + 1;
            }
            edited.extend_from_slice(&source[next_row..end]);
            next_row = end;
        };
        for inserted in self.inserted.iter().filter(|inserted| !inserted.is_hidden) {
            copy_to(&mut edited, inserted.before_row);
            edited.push(inserted.point[column]);
        }
        copy_to(&mut edited, source.len());
        edited
    }

    /// The source row of each point of the edited data, for a source of `row_count` rows. It is NaN for a point that
    /// was added or moved.
    pub fn list_source_rows(&self, row_count: usize) -> Vec<f64> {
        let mut edits = self.clone();
        for inserted in &mut edits.inserted {
            inserted.point[0] = f64::NAN;
        }
        edits.apply(&(0..row_count).map(|row| row as f64).collect::<Vec<_>>(), 0)
    }

    /// Inserts `point` at `index` in the edited data, for a source of `row_count` rows.
    pub fn insert(&mut self, index: usize, point: Vec<f64>, row_count: usize) -> Result<(), Message> {
        check_edit_count(self.inserted.len())?;
        let position = self.locate(index, row_count);
        let min_row = self.inserted[..position.inserted_count].last().map_or(0, |inserted| inserted.before_row);
        let before_row = if position.is_inserted {
            self.inserted[position.inserted_count].before_row
        } else {
            position.row.max(min_row)
        };
        self.inserted.insert(position.inserted_count, InsertedPoint { before_row, point, is_hidden: false });
        Ok(())
    }

    pub fn remove(&mut self, index: usize, row_count: usize) -> Result<(), Message> {
        let position = self.locate(index, row_count);
        if position.is_inserted {
            self.inserted.remove(position.inserted_count);
        } else {
            check_edit_count(self.removed.len())?;
            self.removed.insert(self.count_removed_before(position.row), position.row);
        }
        Ok(())
    }

    fn count_removed_before(&self, row: usize) -> usize {
        self.removed.partition_point(|&removed| removed < row)
    }

    fn locate(&self, index: usize, row_count: usize) -> EditPosition {
        let mut position = EditPosition { inserted_count: 0, row: 0, is_inserted: false };
        let mut visible_count = 0;
        for inserted in &self.inserted {
            let before_row = inserted.before_row.min(row_count);
            let inserted_index = before_row - self.count_removed_before(before_row) + visible_count;
            if inserted_index > index || (inserted_index == index && !inserted.is_hidden) {
                position.is_inserted = inserted_index == index;
                break;
            }
            position.inserted_count += 1;
            visible_count += usize::from(!inserted.is_hidden);
        }
        let row = self.removed.iter().fold(index - visible_count, |row, &removed| row + usize::from(removed <= row));
        EditPosition { row: row.min(row_count), ..position }
    }

    /// Splits these edits into the removals alone, and the edits that give the same points once those are applied.
    pub fn split_removals(&self) -> (Self, Self) {
        let mut inserted = self.inserted.clone();
        for point in &mut inserted {
            point.before_row -= self.count_removed_before(point.before_row);
        }
        (Self { inserted: Vec::new(), removed: self.removed.clone() }, Self { inserted, removed: Vec::new() })
    }
}

fn check_edit_count(count: usize) -> Result<(), Message> {
    if count < MAX_EDITS { Ok(()) } else { Err(Message::numbers("problem.too-many-edits", &[MAX_EDITS as f64])) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_match_the_same_changes_to_a_list() {
        for seed in 0..200 {
            let mut rng = crate::random::auxiliary_rng(seed);
            let source: Vec<f64> = (0..seed % 12).map(f64::from).collect();
            let (mut edits, mut list) = (Edits::default(), source.clone());
            for value in (100..130).map(f64::from) {
                let index = rng.bits() as usize % (list.len() + 1);
                if index < list.len() && rng.uniform() < 0.5 {
                    edits.remove(index, source.len()).unwrap();
                    list.remove(index);
                } else {
                    edits.insert(index, vec![value], source.len()).unwrap();
                    list.insert(index, value);
                }
                if rng.uniform() < 0.2 && !edits.inserted.is_empty() {
                    let hidden_index = rng.bits() as usize % edits.inserted.len();
                    edits.inserted[hidden_index].is_hidden = true;
                    list.retain(|&value| value != edits.inserted[hidden_index].point[0]);
                }
                assert_eq!(edits.apply(&source, 0), list);
                // The source's values are their row indices, and inserted values start at 100.
                let rows = edits.list_source_rows(source.len());
                assert_eq!(rows.len(), list.len());
                assert!(rows.iter().zip(&list).all(|(&row, &value)| row == value || row.is_nan() && value >= 100.0));
                assert!(edits.inserted.is_sorted_by_key(|inserted| inserted.before_row));
                let (removals, rest) = edits.split_removals();
                assert_eq!(rest.apply(&removals.apply(&source, 0), 0), list);
            }
            let filter_inserted = |list: Vec<f64>| list.into_iter().filter(|&value| value >= 100.0).collect::<Vec<_>>();
            assert_eq!(filter_inserted(edits.apply(&source[..source.len() / 2], 0)), filter_inserted(list));
        }
    }
}
