//! A sample of the words of each State of the Union address, from `tests/support/write-state-of-the-union.mjs`.

use bayescope_scene::data::builtin::BuiltinDataset;
use bayescope_scene::{Dataset, Message};

pub static STATE_OF_THE_UNION: BuiltinDataset = crate::datasets::file_dataset!("state-of-the-union", 2, decode_dataset);

/// The first line is the vocabulary. Each other line is an address's year and word indices. Spaces separate them.
fn decode_dataset(text: &str) -> Dataset {
    let mut lines = text.split_terminator('\n');
    let vocabulary = lines.next().unwrap_or_default().replace(' ', "\n");
    let (mut years, mut documents, mut words) = (String::new(), Vec::new(), Vec::new());
    for (document, line) in lines.enumerate() {
        let mut cells = line.split(' ');
        years.push_str(cells.next().unwrap_or_default());
        years.push('\n');
        words.extend(cells.filter_map(|cell| cell.parse::<u32>().ok()).map(f64::from));
        documents.resize(words.len(), document as f64);
    }
    let labels = vec![Message::literal(&years), Message::literal(&vocabulary)];
    Dataset::new(vec!["axis.document".into(), "axis.word".into()], labels, vec![documents, words])
}
