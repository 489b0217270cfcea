//! Reduces observations by group to each group's mean and its standard error.

use crate::{Dataset, Key, Message};

/// `data` has the values, and then their groups. The standard errors use the variance pooled within the groups, so a
/// group of one row has one too.
pub(super) fn summarize_groups(data: &Dataset) -> Result<Dataset, Message> {
    let observations = || data.columns[0].iter().zip(&data.columns[1]).map(|(&value, &group)| (value, group as usize));
    let group_count = data.categories[1].split('\n').count();
    let (mut sizes, mut means) = (vec![0.0_f64; group_count], vec![0.0; group_count]);
    let mut squared_error = 0.0;
    for (value, group) in observations() {
        let deviation = value - means[group];
        sizes[group] += 1.0;
        means[group] += deviation / sizes[group];
        squared_error += deviation * (value - means[group]);
    }
    if squared_error == 0.0 {
        return Err(Message::new(Key::NoSpreadInGroups).column(&data.names[1], 0));
    }
    let variance = squared_error / (data.columns[0].len() - group_count) as f64;
    let standard_errors = sizes.iter().map(|size| (variance / size).sqrt()).collect();
    Ok(Dataset {
        names: vec![data.names[0].clone(), "SE".into(), data.names[1].clone()],
        categories: vec![String::new(), String::new(), data.categories[1].clone()],
        columns: vec![means, standard_errors, (0..group_count).map(|group| group as f64).collect()],
        omitted_row_count: data.omitted_row_count,
        notes: vec![Message::new(Key::GroupsSummarized).column(&data.names[1], 0).count(group_count)],
        rows: Vec::new(),
    })
}
