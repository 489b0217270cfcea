//! The two simulated corpora: everyday words about four themes, and the "bars" of Griffiths and Steyvers (2004).

use bayescope::{Categorical, Dirichlet, Univariate};
use bayescope_scene::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random::rng_for_sample;

use super::parameters::{CORPUS, DOCUMENT_LENGTH, TRUE_ALPHA};
use crate::keys;

/// A bar is one row or one column of a square image, whose pixels are the words.
pub const IMAGE_SIDE: usize = 5;

/// A theme's six words, and then the one that it shares with the next theme.
#[rustfmt::skip]
pub const THEME_WORDS: [&str; 28] = [
    "word.star", "word.moon", "word.orbit", "word.planet", "word.rocket", "word.comet", "word.heat",
    "word.rice", "word.soup", "word.salt", "word.egg", "word.onion", "word.oven", "word.water",
    "word.team", "word.goal", "word.match", "word.coach", "word.ball", "word.race", "word.fans",
    "word.song", "word.band", "word.piano", "word.guitar", "word.drum", "word.choir", "word.night",
];
/// The frequencies of the word that a theme shares with the previous one, and then of its words above.
const THEME_WEIGHTS: [f64; 8] = [3.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 3.0];

#[derive(Clone, Copy, PartialEq)]
pub enum SimulatedCorpus {
    Themes,
    Bars,
}

impl SimulatedCorpus {
    pub fn read(settings: &Settings) -> Self {
        [Self::Themes, Self::Bars][settings.integer(CORPUS)]
    }

    pub fn topic_count(self) -> usize {
        match self {
            Self::Themes => 4,
            Self::Bars => 2 * IMAGE_SIDE,
        }
    }

    pub fn vocabulary_size(self) -> usize {
        match self {
            Self::Themes => THEME_WORDS.len(),
            Self::Bars => IMAGE_SIDE * IMAGE_SIDE,
        }
    }

    /// The true probability of each word in `topic`.
    pub fn compute_topic(self, topic: usize) -> Vec<f64> {
        let get_weight = |word: usize| match self {
            Self::Themes => {
                let offset = (word + 1 + THEME_WORDS.len() - topic * (THEME_WEIGHTS.len() - 1)) % THEME_WORDS.len();
                THEME_WEIGHTS.get(offset).copied().unwrap_or(0.0)
            }
            Self::Bars => f64::from(word / IMAGE_SIDE == topic || word % IMAGE_SIDE + IMAGE_SIDE == topic),
        };
        let total: f64 = (0..self.vocabulary_size()).map(get_weight).sum();
        (0..self.vocabulary_size()).map(|word| get_weight(word) / total).collect()
    }
}

/// Each document has its own generator, so more or longer documents only extend the earlier ones.
pub fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let corpus = SimulatedCorpus::read(settings);
    let prior = Dirichlet::new(vec![settings.number(TRUE_ALPHA); corpus.topic_count()])?;
    let topics: Vec<_> = (0..corpus.topic_count()).map(|topic| corpus.compute_topic(topic)).collect();
    let (mut documents, mut words) = (Vec::new(), Vec::new());
    for document in 0..settings.integer(keys::SAMPLE_SIZE) {
        let rng = &mut rng_for_sample(settings.number(keys::SEED) as u32, document);
        let proportions = prior.sample(rng);
        let mix = |word: usize| topics.iter().zip(&proportions).map(|(topic, weight)| weight * topic[word]).sum();
        let distribution = Categorical::new((0..corpus.vocabulary_size()).map(mix).collect())?;
        for _ in 0..settings.integer(DOCUMENT_LENGTH) {
            documents.push(document as f64);
            words.push(distribution.sample(rng));
        }
    }
    Ok(vec![documents, words])
}
