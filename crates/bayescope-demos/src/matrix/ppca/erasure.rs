//! The cells that the user withholds from the model: a pattern over a sample of the rows, and single cells.
//!
//! They are parameters, not edits to the data, so each erased value remains available to score its prediction.

use bayescope_scene::interaction::BrushCallback;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{ColorRole, Dataset, random};

use crate::matrix::input::sample_indices;

/// The number of rows in which cells can be erased. A *slot* is an index into them.
const MAX_SLOT_COUNT: usize = 30;

bayescope_scene::parameter_keys! {
    FOCUS = "row",
    PATTERN = "erase",
    TOGGLED_CELLS = "toggled-cells",
}

pub const PATTERN_PARAMETER: Parameter = Parameter::new(
    PATTERN,
    Group::Run,
    Domain::Choice(&["erase.none", "erase.half", "erase.scattered"]),
    &[Pattern::Half.to_value()],
)
.role(ColorRole::Data)
.primary();
/// The ascending ids of the cells that differ from the pattern. `Domain::Text` is a list of integers of any length.
pub const TOGGLED_CELLS_PARAMETER: Parameter =
    Parameter::new(TOGGLED_CELLS, Group::Run, Domain::Text, &[]).if_absent(&[]).visible_when(|_| false);
pub const FOCUS_PARAMETER: Parameter =
    Parameter::new(FOCUS, Group::View, Domain::Integer(1, MAX_SLOT_COUNT as u32), &[1.0]).primary();

#[derive(Clone, Copy)]
pub enum Pattern {
    None,
    /// The last half of the columns.
    Half,
    /// Each cell with probability ½.
    Scattered,
}

impl Pattern {
    pub const fn to_value(self) -> f64 {
        self as u8 as f64
    }

    fn contains(settings: &Settings, slot: usize, column: usize) -> bool {
        match [Self::None, Self::Half, Self::Scattered][settings.integer(PATTERN)] {
            Self::None => false,
            Self::Half => 2 * column >= settings.dimension,
            Self::Scattered => random::rng_for_sample(0, column).bits() >> slot & 1 == 1,
        }
    }
}

/// The row of each slot: first rows that have a missing cell, and then complete ones.
pub fn select_rows(data: &Dataset) -> Vec<usize> {
    let mut is_incomplete = vec![false; data.row_count()];
    for column in data.columns.iter() {
        is_incomplete.iter_mut().zip(column).for_each(|(flag, value)| *flag |= value.is_nan());
    }
    let mut rows = Vec::new();
    for expected in [true, false] {
        let candidates: Vec<usize> = (0..data.row_count()).filter(|&row| is_incomplete[row] == expected).collect();
        let indices = sample_indices(candidates.len(), MAX_SLOT_COUNT - rows.len());
        rows.extend(indices.into_iter().map(|index| candidates[index]));
    }
    rows
}

fn compute_cell_id(slot: usize, column: usize) -> f64 {
    (column * MAX_SLOT_COUNT + slot) as f64
}

/// The index of a cell in `toggled-cells`, or else the index at which to insert it.
fn find_toggled_cell(settings: &Settings, slot: usize, column: usize) -> Result<usize, usize> {
    settings.numbers(TOGGLED_CELLS).binary_search_by(|id| id.total_cmp(&compute_cell_id(slot, column)))
}

pub fn is_erased(settings: &Settings, slot: usize, column: usize) -> bool {
    Pattern::contains(settings, slot, column) != find_toggled_cell(settings, slot, column).is_ok()
}

pub fn clear_toggled_cells(settings: &mut Settings) {
    // The first call clears the mark of a value that the user set, which a change of source gives an empty list.
    settings.set_from_data(TOGGLED_CELLS, 0.0);
    settings.set_unchecked(TOGGLED_CELLS, &[]);
}

/// A brush that restores cells if its stroke starts on one that is erased now, and otherwise erases them.
/// `locate_cell` gives the slot and the column at a position.
pub fn create_brush(
    settings: &Settings,
    locate_cell: impl Fn([f64; 2]) -> Option<(usize, usize)> + 'static,
) -> BrushCallback {
    let initial_settings = settings.clone();
    std::rc::Rc::new(move |settings, start, position| {
        let (slot, column) = locate_cell(position)?;
        let restores = locate_cell(start).is_some_and(|(slot, column)| is_erased(&initial_settings, slot, column));
        if is_erased(settings, slot, column) == restores {
            let mut ids = settings.numbers(TOGGLED_CELLS).to_vec();
            match find_toggled_cell(settings, slot, column) {
                Ok(index) => _ = ids.remove(index),
                Err(index) => ids.insert(index, compute_cell_id(slot, column)),
            }
            settings.set_unchecked(TOGGLED_CELLS, &ids);
            settings.set_clamped(FOCUS, 0, slot as f64 + 1.0);
        }
        None
    })
}
