//! Tables that have another shape than their layout: counts in long form, and a tensor with a column for each variable.

use bayescope_schema::{MAX_MATRIX_CELLS, MAX_MATRIX_COLUMNS};

use crate::{Dataset, Key, Message, limits};

/// `data` has labeled rows, labeled columns and counts. The counts of a repeated cell add up, and an absent cell is 0.
pub(super) fn pivot_counts(data: &Dataset) -> Result<Dataset, Message> {
    let names: Vec<String> = data.categories[1].split('\n').map(String::from).collect();
    let row_count = data.categories[0].split('\n').count();
    limits::check(names.len() as u64, MAX_MATRIX_COLUMNS as u64, Key::TooManyChosen)?;
    limits::check(row_count as u64 * names.len() as u64, MAX_MATRIX_CELLS as u64, Key::TooManyCells)?;
    let mut columns = vec![vec![0.0; row_count]; names.len()];
    for (index, count) in data.columns[2].iter().enumerate() {
        columns[data.columns[1][index] as usize][data.columns[0][index] as usize] += count;
    }
    let note = Message::at(Key::CountsPivoted, 0, &data.names[0]).column(&data.names[1], 0);
    Ok(Dataset { names, columns, omitted_row_count: data.omitted_row_count, notes: vec![note], ..Dataset::default() })
}

/// Each of `parts` is a tensor of one variable, and all have the same rows and times. The variables become the columns.
pub(super) fn stack_variables(parts: &[Dataset]) -> Dataset {
    let first = &parts[0];
    let variables: Vec<String> = parts.iter().map(|part| part.names[3].replace('\n', " ")).collect();
    let concatenate = |column: usize| parts.iter().flat_map(|part| &part.columns[column]).copied().collect();
    let variable_indices = (0..parts.len()).flat_map(|index| vec![index as f64; first.columns[0].len()]).collect();
    Dataset {
        names: vec![first.names[0].clone(), "variable".into(), first.names[2].clone(), "value".into()],
        categories: vec![first.categories[0].clone(), variables.join("\n"), first.categories[2].clone(), String::new()],
        columns: vec![concatenate(0), variable_indices, concatenate(2), concatenate(3)],
        omitted_row_count: first.omitted_row_count,
        notes: vec![Message::at(Key::VariablesStacked, 0, &variables[parts.len() - 1]).column(&variables[0], 0)],
        rows: Vec::new(),
    }
}
