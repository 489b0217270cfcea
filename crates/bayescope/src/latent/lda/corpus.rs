//! Checked tokens, grouped by document.

use std::ops::Range;
use std::rc::Rc;

use crate::Result;
use crate::latent::limits::{MAX_INDEX_COUNT, check_count};
use crate::latent::sparse::{
    SparseRows, check_long_table, compute_group_starts, count_indices, read_indices, sort_rows,
};

/// Documents as sequences of word indices. Cloning shares them.
#[derive(Clone, Debug)]
pub struct Corpus(pub(super) Rc<Tokens>);

/// The tokens in order of document and then of word.
#[derive(Debug)]
pub(super) struct Tokens {
    pub words: Vec<u32>,
    /// Each token's row in the data.
    pub rows: Vec<u32>,
    document_starts: Vec<u32>,
    /// How often each document has each word.
    pub cells: SparseRows,
}

impl Tokens {
    pub fn get_document_range(&self, document: usize) -> Range<usize> {
        self.document_starts[document] as usize..self.document_starts[document + 1] as usize
    }
}

impl Corpus {
    /// Checks the columns `[documentIndex, wordIndex]`, which have a row for each token in any order. The number of
    /// documents is the largest index + 1.
    pub fn new(columns: &[Vec<f64>], vocabulary_size: usize) -> Result<Self> {
        Self::with_min_document_count(columns, vocabulary_size, 0)
    }

    /// The same, with empty documents appended until there are `min_document_count`.
    pub fn with_min_document_count(
        columns: &[Vec<f64>],
        vocabulary_size: usize,
        min_document_count: usize,
    ) -> Result<Self> {
        check_count("vocabularySize", vocabulary_size as f64, MAX_INDEX_COUNT)?;
        crate::check::integer("documentCount", min_document_count as f64, MAX_INDEX_COUNT as f64)?;
        check_long_table("data", columns, 2)?;
        let (documents, words) =
            (read_indices(columns, 0, MAX_INDEX_COUNT)?, read_indices(columns, 1, vocabulary_size)?);
        let rows = sort_rows(&[&documents, &words]);
        let words: Vec<u32> = rows.iter().map(|&row| words[row as usize]).collect();
        let document_starts = compute_group_starts(&documents, count_indices(&documents).max(min_document_count));
        let mut cells = SparseRows::new(vocabulary_size);
        for bounds in document_starts.windows(2) {
            for repeats in words[bounds[0] as usize..bounds[1] as usize].chunk_by(u32::eq) {
                cells.push(repeats[0], repeats.len() as f64);
            }
            cells.finish_row();
        }
        cells.group_equal_counts();
        Ok(Self(Rc::new(Tokens { words, rows, document_starts, cells })))
    }

    /// The number of tokens.
    pub fn token_count(&self) -> usize {
        self.0.words.len()
    }

    /// The number of documents, empty ones included.
    pub fn document_count(&self) -> usize {
        self.0.cells.row_count()
    }

    /// V.
    pub fn vocabulary_size(&self) -> usize {
        self.0.cells.column_count()
    }

    /// The number of tokens in `document`.
    pub fn document_length(&self, document: usize) -> usize {
        self.0.get_document_range(document).len()
    }
}
