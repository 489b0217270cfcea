//! Readouts, equations, tooltips and results.

use std::ops::Range;

use bayescope::latent::{LdaAlgorithm, LdaModel};
use bayescope::plain::Plain;
use bayescope_scene::frame::Slot;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};
use bayescope_scene::{Frame, Message, round};

use super::documents::Documents;
use super::snapshot::{Snapshot, Topic, Transition};
use crate::ranking::find_max_index;

const READOUT_WORD_COUNT: usize = 6;
/// A tooltip omits the topics with a smaller weight.
const MIN_LISTED_WEIGHT: f64 = 0.02;
/// With more topics, the equations have no vector of them.
const MAX_EQUATION_TOPICS: usize = 6;

/// `heading`, and a line for each topic that has a noticeable weight.
pub fn describe_weights(heading: Message, weights: &[f64]) -> Vec<Message> {
    let listed = weights.iter().enumerate().filter(|&(_, &weight)| weight >= MIN_LISTED_WEIGHT);
    let lines = listed.map(|(topic, &weight)| Message::numbers("probe.topic", &[topic as f64 + 1.0, weight]));
    [heading].into_iter().chain(lines).collect()
}

fn list_top_words(documents: &Documents, topic: &Topic) -> Vec<Message> {
    topic.top_words.iter().map(|&word| documents.describe_word(word)).collect()
}

pub fn add_numbers(frame: &mut Frame, transition: &Transition, model: &LdaModel, algorithm: LdaAlgorithm) {
    let Transition { documents, current, first_document, .. } = transition;
    for (index, topic) in current.topics.iter().enumerate() {
        let words = list_top_words(documents, topic).into_iter().take(READOUT_WORD_COUNT);
        let list = words.reduce(|list, word| Message::new("word.list").with_argument(list).with_argument(word));
        frame.add_readout(
            Message::numbers("readout.topic", &[index as f64 + 1.0, topic.token_fraction]),
            list.unwrap_or_default(),
        );
    }
    let is_variational = algorithm == LdaAlgorithm::Variational;
    let objective =
        Message::numbers("unrounded", &[round::to_resolution(current.state.objective, 0.1), current.state.objective]);
    frame.add_readout(if is_variational { "readout.elbo" } else { "readout.log-joint" }, objective);
    let sizes = [
        ("readout.documents", documents.corpus.document_count()),
        ("readout.tokens", documents.corpus.token_count()),
        ("readout.vocabulary", documents.corpus.vocabulary_size()),
    ];
    for (label, size) in sizes {
        frame.add_readout(label, Message::numbers("precise", &[size as f64]));
    }
    let (alpha, beta) = (model.alpha(), model.beta());
    frame.add_scalar_equation("equation.model", &[alpha, beta]);
    if is_variational {
        frame.add_equation("equation.variational", Vec::new());
    } else {
        frame.add_scalar_equation("equation.collapsed", &[alpha, beta, beta * model.vocabulary_size() as f64]);
    }
    if *first_document < documents.corpus.document_count() && model.topic_count() <= MAX_EQUATION_TOPICS {
        let posterior = current.compute_document(*first_document);
        let counts: Vec<f64> =
            posterior.alpha().iter().map(|total| round::to_resolution(total - alpha, 0.01)).collect();
        let proportions: Vec<f64> = posterior.mean().iter().map(|&mean| round::to_resolution(mean, 0.001)).collect();
        let slots = [&[*first_document as f64 + 1.0][..], &counts, &[alpha], &proportions];
        frame.add_equation("equation.document", slots.map(Slot::vector).into());
    }
}

/// The fields of `fit`'s state in display order, with the model, the data and the words.
pub fn create_results(
    documents: &Documents,
    snapshot: &Snapshot,
    model: &LdaModel,
    algorithm: LdaAlgorithm,
) -> Results {
    let topics = snapshot.topics.iter().map(|topic| ResultValue::Plain(topic.posterior.to_value()));
    let top_words = snapshot
        .topics
        .iter()
        .map(|topic| ResultValue::Numbers(topic.top_words.iter().map(|&word| word as f64).collect()));
    let proportions = (0..documents.corpus.document_count())
        .map(|document| ResultValue::Plain(snapshot.compute_document(document).to_value()));
    let vocabulary = (0..documents.corpus.vocabulary_size()).map(|word| documents.describe_word(word));
    let objective_name = if algorithm == LdaAlgorithm::Variational { "elbo" } else { "logJoint" };
    Results(vec![
        ("model", ResultValue::Plain(model.to_value())),
        ("data", ResultValue::from_dataset(&documents.data, documents.data.row_count())),
        ("algorithm", ResultValue::Tag(algorithm.name())),
        ("iteration", ResultValue::Number(snapshot.state.iteration.into())),
        (objective_name, ResultValue::Number(snapshot.state.objective)),
        ("wordNames", ResultValue::Messages(vocabulary.collect())),
        ("topWords", ResultValue::List(top_words.collect())),
        ("topics", ResultValue::List(topics.collect())),
        ("documents", ResultValue::List(proportions.collect())),
    ])
}

/// For each token, its document's main topic and topic proportions. A column's name has its topic's top three words.
pub fn create_row_results(documents: &Documents, snapshot: &Snapshot, rows: Range<usize>) -> Vec<ResultColumn> {
    let mut columns = vec![ResultColumn { name: "column.main-topic".into(), values: Vec::new() }];
    for (index, topic) in snapshot.topics.iter().enumerate() {
        let name = Message::numbers("column.topic", &[index as f64 + 1.0]);
        let name = list_top_words(documents, topic).into_iter().take(3).fold(name, Message::with_argument);
        columns.push(ResultColumn { name, values: Vec::new() });
    }
    let (mut latest_document, mut values) = (None, Vec::new());
    for document in rows.map(|row| documents.get_document(row)) {
        if latest_document.replace(document) != Some(document) {
            values = snapshot.compute_document(document).mean();
            values.insert(0, find_max_index(&values) as f64 + 1.0);
        }
        for (column, &value) in columns.iter_mut().zip(&values) {
            column.values.push(value);
        }
    }
    columns
}
