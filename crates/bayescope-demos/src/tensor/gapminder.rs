//! Three indicators of twenty countries, every five years from 1955 to 2005.

use bayescope_scene::data::builtin::BuiltinDataset;
use bayescope_scene::{Dataset, Message};

pub static GAPMINDER: BuiltinDataset = crate::datasets::file_dataset!("gapminder", 4, decode_dataset);

const COLUMN_NAMES: [&str; 4] =
    ["column.gapminder.country", "column.gapminder.indicator", "column.gapminder.year", "column.gapminder.value"];
/// The message keys of the labels of the first two columns, in the file's order.
#[rustfmt::skip]
const LABEL_KEYS: [&[&str]; 2] = [
    &[
        "country.japan", "country.france", "country.united-states", "country.poland", "country.argentina",
        "country.costa-rica", "country.south-korea", "country.mexico", "country.china", "country.brazil",
        "country.turkey", "country.iran", "country.indonesia", "country.egypt", "country.india", "country.bangladesh",
        "country.south-africa", "country.kenya", "country.nigeria", "country.rwanda",
    ],
    &["indicator.life-expectancy", "indicator.fertility", "indicator.population"],
];
/// The file's integers are the values times this.
const DIVISOR: f64 = 1000.0;

/// The first three lines of `text` have the labels of each axis, separated by commas. The rest has every value, by
/// country, then indicator, then year.
fn decode_dataset(text: &str) -> Dataset {
    let mut lines = text.split('\n');
    let labels: Vec<Vec<&str>> = lines.by_ref().take(3).map(|line| line.split(',').collect()).collect();
    let (indicator_count, year_count) = (labels[1].len(), labels[2].len());
    let mut columns = vec![Vec::new(); 4];
    for (cell, value) in
        lines.flat_map(|line| line.split(',')).filter_map(|word| word.parse::<usize>().ok()).enumerate()
    {
        let indices = [cell / year_count / indicator_count, cell / year_count % indicator_count, cell % year_count];
        columns.iter_mut().zip(indices).for_each(|(column, index)| column.push(index as f64));
        columns[3].push(value as f64 / DIVISOR);
    }
    let categories = labels.iter().map(|labels| labels.join("\n")).chain([String::new()]);
    Dataset::new(
        COLUMN_NAMES.map(Message::new).into(),
        categories.map(|text| Message::literal(&text)).collect(),
        columns,
    )
}

/// The translatable labels of `column`, if `data` are this dataset and the column has them.
pub fn find_label_keys(data: &Dataset, column: usize) -> Option<&'static [&'static str]> {
    LABEL_KEYS.get(column).copied().filter(|_| data.names[0].key == COLUMN_NAMES[0])
}
