//! A scene's data as a corpus, with the names of its documents and words.

use bayescope::latent::Corpus;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message};

use super::simulation::{IMAGE_SIDE, SimulatedCorpus, THEME_WORDS};

/// Values that exceed both the number of labels and the number of tokens by this much are identifiers, not indices.
const MAX_UNUSED_INDEX_COUNT: usize = 1000;
const MAX_IDENTIFIER_COUNT: usize = 20_000;
/// A frame counts the words of only the start of a longer document.
const MAX_COUNTED_TOKENS: usize = 20_000;

/// The documents or the words.
struct IndexSet {
    count: usize,
    labels: Vec<String>,
    /// The data's value for each index, in ascending order. It is empty if the values are the indices.
    identifiers: Vec<f64>,
}

impl IndexSet {
    fn new(data: &Dataset, column: usize, min_count: usize) -> Result<Self, Message> {
        let labels: Vec<String> = data.list_labels(column).into_iter().map(String::from).collect();
        let mut count = ((data.extent(column).max + 1.0) as usize).max(labels.len()).max(min_count);
        let mut identifiers = Vec::new();
        if count > labels.len().max(data.row_count()) + MAX_UNUSED_INDEX_COUNT {
            for &value in &data.columns[column] {
                let index = identifiers.partition_point(|&other| other < value);
                if identifiers.get(index) != Some(&value) {
                    identifiers.insert(index, value);
                }
                if identifiers.len() > MAX_IDENTIFIER_COUNT {
                    return Err(Message::numbers("problem.too-many-identifiers", &[MAX_IDENTIFIER_COUNT as f64]));
                }
            }
            count = identifiers.len();
        }
        Ok(Self { count, labels, identifiers })
    }

    fn find_index(&self, value: f64) -> usize {
        if self.is_direct() { value as usize } else { self.identifiers.partition_point(|&other| other < value) }
    }

    fn get_value(&self, index: usize) -> f64 {
        self.identifiers.get(index).copied().unwrap_or(index as f64)
    }

    /// Whether the data's values are the indices.
    fn is_direct(&self) -> bool {
        self.identifiers.is_empty()
    }

    fn find_label(&self, index: usize) -> Option<Message> {
        self.labels.get(self.get_value(index) as usize).map(|label| Message::literal(label))
    }
}

pub struct Documents {
    pub data: Dataset,
    pub corpus: Corpus,
    pub simulated: Option<SimulatedCorpus>,
    document_set: IndexSet,
    word_set: IndexSet,
    /// The data's rows, grouped by document, and the start of each group.
    rows: Vec<u32>,
    row_starts: Vec<usize>,
}

impl Documents {
    pub fn new(data: &Dataset, settings: &Settings) -> Result<Self, Message> {
        // `settings.is_simulated` is false while the truth is hidden, but the words keep their names.
        let has_default_names = data.names[0].key == "axis.x-of" && data.row_count() > 0;
        let simulated = has_default_names.then(|| SimulatedCorpus::read(settings));
        let document_set = IndexSet::new(data, 0, 0)?;
        let word_set = IndexSet::new(data, 1, simulated.map_or(1, SimulatedCorpus::vocabulary_size))?;
        let encode = |set: &IndexSet, column: usize| -> Vec<f64> {
            data.columns[column].iter().map(|&value| set.find_index(value) as f64).collect()
        };
        let columns = [encode(&document_set, 0), encode(&word_set, 1)];
        let corpus = Corpus::with_min_document_count(&columns, word_set.count, document_set.count)?;
        let mut row_starts = vec![0];
        for document in 0..document_set.count {
            row_starts.push(row_starts[document] + corpus.document_length(document));
        }
        let (mut rows, mut offsets) = (vec![0; data.row_count()], row_starts.clone());
        for (row, &document) in columns[0].iter().enumerate() {
            rows[offsets[document as usize]] = row as u32;
            offsets[document as usize] += 1;
        }
        Ok(Self { data: data.clone(), corpus, simulated, document_set, word_set, rows, row_starts })
    }

    /// The rows of the tokens of `document`, in the order of its text.
    pub fn get_rows(&self, document: usize) -> &[u32] {
        &self.rows[self.row_starts[document]..self.row_starts[document + 1]]
    }

    pub fn get_document(&self, row: usize) -> usize {
        self.document_set.find_index(self.data.columns[0][row])
    }

    pub fn get_word(&self, row: u32) -> usize {
        self.word_set.find_index(self.data.columns[1][row as usize])
    }

    /// For each word below `word_limit` that `document` has, the row of its first token and its count.
    pub fn count_words(&self, document: usize, word_limit: usize) -> (Vec<u32>, Vec<f64>) {
        let mut cells = vec![None; word_limit];
        for &row in self.get_rows(document).iter().take(MAX_COUNTED_TOKENS) {
            if let Some(cell) = cells.get_mut(self.get_word(row)) {
                cell.get_or_insert((row, 0.0)).1 += 1.0;
            }
        }
        cells.into_iter().flatten().unzip()
    }

    /// Whether both columns of the data hold indices, and not identifiers.
    pub fn has_indices(&self) -> bool {
        self.document_set.is_direct() && self.word_set.is_direct()
    }

    /// Whether the words are the pixels of an image.
    pub fn has_images(&self) -> bool {
        self.simulated == Some(SimulatedCorpus::Bars) && self.word_set.count == IMAGE_SIDE * IMAGE_SIDE
    }

    pub fn describe_document(&self, document: usize) -> Message {
        let number = || Message::numbers("precise", &[self.document_set.get_value(document) + 1.0]);
        self.document_set.find_label(document).unwrap_or_else(number)
    }

    pub fn describe_word(&self, word: usize) -> Message {
        match self.simulated {
            Some(SimulatedCorpus::Themes) if word < THEME_WORDS.len() => THEME_WORDS[word].into(),
            Some(SimulatedCorpus::Bars) => {
                Message::numbers("word.pixel", &[word / IMAGE_SIDE + 1, word % IMAGE_SIDE + 1].map(|part| part as f64))
            }
            _ => self
                .word_set
                .find_label(word)
                .unwrap_or_else(|| Message::numbers("precise", &[self.word_set.get_value(word)])),
        }
    }

    /// Evenly spaced documents, with evenly spaced tokens where they are long: about `token_count` tokens in all.
    pub fn subsample(&self, token_count: usize, min_document_count: usize) -> bayescope::Result<Corpus> {
        let stride = self.corpus.token_count().div_ceil(token_count);
        if stride <= 1 {
            return Ok(self.corpus.clone());
        }
        let document_stride = stride.min(self.document_set.count / min_document_count).max(1);
        // Words that the subsample lacks would only add to each topic's cost in the ELBO.
        let (mut word_indices, mut word_count) = (vec![None; self.word_set.count], 0);
        let mut columns = [Vec::new(), Vec::new()];
        for (index, document) in (0..self.document_set.count).step_by(document_stride).enumerate() {
            for &row in self.get_rows(document).iter().step_by(stride.div_ceil(document_stride)) {
                let word = *word_indices[self.get_word(row)].get_or_insert(word_count);
                word_count = word_count.max(word + 1);
                columns[0].push(index as f64);
                columns[1].push(word as f64);
            }
        }
        Corpus::new(&columns, word_count.max(1))
    }
}
