//! Checked data, with counts tallied by value.

use std::rc::Rc;

use crate::{Result, Support};

/// Counts are tallied when they lie this close together and take this few values, so that tables over them are small.
const MAX_RANGE: f64 = 65_536.0;
const MAX_DISTINCT: usize = 4096;

/// Columns that a [`MixtureModel`](super::MixtureModel) has checked. Cloning shares them.
#[derive(Clone, Debug)]
pub struct Points {
    columns: Rc<[Vec<f64>]>,
    pub(crate) support: Support,
    pub(crate) value_counts: Option<Rc<ValueCounts>>,
}

#[derive(Debug)]
pub(crate) struct ValueCounts {
    /// One column, ascending.
    pub values: [Vec<f64>; 1],
    /// How often each value occurs.
    pub counts: Vec<f64>,
    /// Which value each point has.
    pub value_indices: Vec<u16>,
}

impl Points {
    pub(super) fn new(columns: Rc<[Vec<f64>]>, dimension: usize, support: Support) -> Result<Self> {
        support.check(dimension, &columns.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        let value_counts =
            if support == Support::Real { None } else { ValueCounts::from_column(&columns[0]).map(Rc::new) };
        Ok(Self { columns, support, value_counts })
    }

    /// The data.
    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }

    /// N.
    pub fn len(&self) -> usize {
        self.columns[0].len()
    }

    /// Whether there are no points.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl ValueCounts {
    fn from_column(column: &[f64]) -> Option<Self> {
        let first = *column.first()?;
        let (min, max) = column
            .iter()
            .fold((first, first), |(min, max), &x| (if x < min { x } else { min }, if x > max { x } else { max }));
        if max - min >= MAX_RANGE {
            return None;
        }
        let mut value_indices: Vec<u16> = column.iter().map(|x| (x - min) as u16).collect();
        let mut slots = vec![0_u32; (max - min) as usize + 1];
        for &offset in &value_indices {
            slots[usize::from(offset)] += 1;
        }
        let (mut values, mut counts) = (Vec::new(), Vec::new());
        for (offset, slot) in slots.iter_mut().enumerate().filter(|(_, slot)| **slot > 0) {
            counts.push(std::mem::replace(slot, values.len() as u32).into());
            values.push(min + offset as f64);
        }
        for value_index in &mut value_indices {
            *value_index = slots[usize::from(*value_index)] as u16;
        }
        (values.len() <= MAX_DISTINCT).then_some(Self { values: [values], counts, value_indices })
    }
}
