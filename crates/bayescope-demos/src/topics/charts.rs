//! The topic proportions of all documents, and the table of word counts in which the data are edited.

use bayescope_scene::frame::Ticks;
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, PanelKind, Style};

use super::numbers::describe_weights;
use super::parameters::FIRST_DOCUMENT;
use super::snapshot::Transition;

/// Of more documents, evenly spaced ones are charted, and none is named on an axis.
const MAX_CHARTED_DOCUMENTS: usize = 300;
/// With more documents the bars have no gaps.
const MAX_SEPARATED_DOCUMENTS: usize = 60;
const COUNTED_DOCUMENT_COUNT: usize = 6;
const COUNTED_WORD_COUNT: usize = 28;
/// A word's dot grows up to this count.
const MAX_DOT_COUNT: usize = 4;

pub fn draw_proportions(context: &RenderContext, transition: &Transition) -> Panel {
    let documents = transition.documents.clone();
    let document_count = documents.corpus.document_count();
    let domain = [Interval::new(0.5, document_count.max(1) as f64 + 0.5), Interval::new(0.0, 1.1)];
    let labels = ["axis.document".into(), "axis.proportion".into()];
    let mut panel = context.create_panel("proportions", PanelKind::Minor, "panel.proportions", domain, labels);
    panel.x.ticks = Ticks::Integer;
    let is_numbered = |document| documents.describe_document(document).as_literal().parse() == Ok(document + 1);
    if (1..=MAX_CHARTED_DOCUMENTS).contains(&document_count) && !documents.data.categories.is_empty() && !is_numbered(0)
    {
        let names = (0..document_count).map(|document| documents.describe_document(document));
        panel.x.names = [Message::default()].into_iter().chain(names).collect();
    }
    let stride = document_count.div_ceil(MAX_CHARTED_DOCUMENTS).max(1);
    let gap = if document_count > MAX_SEPARATED_DOCUMENTS { 0.0 } else { 0.08 };
    let mut bars = vec![Vec::new(); transition.topic_count()];
    for document in (0..document_count).step_by(stride) {
        let (left, right) = (document as f64 + 0.5 + gap, (document + stride).min(document_count) as f64 + 0.5 - gap);
        let mut bottom = 0.0;
        for (xy, proportion) in bars.iter_mut().zip(transition.compute_proportions(document)) {
            xy.extend([left, bottom, right, bottom + proportion]);
            bottom += proportion;
        }
    }
    for (topic, xy) in bars.into_iter().enumerate() {
        panel.add_bars(xy, Style::cluster(topic).opacity(0.85));
    }
    let marker = Style::new(ColorRole::Text).variant(MarkVariant::Diamond).size(3.0);
    panel.add_dots(&[transition.first_document as f64 + 1.0, 1.05], marker);
    panel.caption = match stride {
        1 => "caption.proportions".into(),
        _ => Message::numbers("caption.proportions.sample", &[stride as f64]),
    };
    panel.set_click_parameter(FIRST_DOCUMENT);
    panel.interaction.hides_y_coordinate = true;
    let snapshot = transition.current.clone();
    panel.set_tooltip(move |[x, _], _| {
        let document = Some((x - 0.5) as usize).filter(|&document| document < document_count);
        let describe = |document| {
            let heading = Message::numbers("probe.length", &[documents.get_rows(document).len() as f64]);
            describe_weights(heading, &snapshot.compute_document(document).mean())
        };
        document.map(describe).unwrap_or_default()
    });
    panel
}

/// The first words of the vocabulary in the first documents that are listed. A point is a token.
pub fn draw_counts(context: &RenderContext, transition: &Transition) -> Panel {
    let (documents, first) = (&transition.documents, transition.first_document);
    let end = documents.corpus.document_count().min(first + COUNTED_DOCUMENT_COUNT);
    let word_count = documents.corpus.vocabulary_size().min(COUNTED_WORD_COUNT);
    let to_domain = |start: usize, end: usize| Interval::new(start as f64 - 0.5, end.max(start + 1) as f64 - 0.5);
    let labels = ["axis.word".into(), "axis.document".into()];
    let domain = [to_domain(0, word_count), to_domain(first, end)];
    let mut panel = context.create_panel("counts", PanelKind::Minor, "panel.counts", domain, labels);
    panel.x.ticks = Ticks::Integer;
    panel.x.names = (0..word_count).map(|word| documents.describe_word(word)).collect();
    panel.y.ticks = if end > MAX_CHARTED_DOCUMENTS { Ticks::None } else { Ticks::Integer };
    if end <= MAX_CHARTED_DOCUMENTS {
        panel.y.names = vec![Message::default(); first];
        panel.y.names.extend((first..end).map(|document| documents.describe_document(document)));
    }
    let mut dots = vec![Vec::new(); transition.topic_count() * MAX_DOT_COUNT];
    for document in first..end {
        panel.add_horizontal_line(document as f64, Style::new(ColorRole::Faint).size(1.0).opacity(0.15));
        let (rows, counts) = documents.count_words(document, word_count);
        for ((&row, count), color) in rows.iter().zip(counts).zip(transition.compute_colors(document, &rows)) {
            let index = color.topic * MAX_DOT_COUNT + (count as usize).min(MAX_DOT_COUNT) - 1;
            dots[index].extend([documents.get_word(row) as f64, document as f64]);
        }
    }
    for (index, xy) in dots.iter().enumerate() {
        let radius = 2.4 * ((index % MAX_DOT_COUNT + 1) as f64).sqrt();
        panel.add_dots(xy, Style::cluster(index / MAX_DOT_COUNT).size(radius));
    }
    panel.caption = "caption.counts".into();
    if documents.has_indices() {
        let visible_count = documents.data.row_count();
        panel.enable_point_editing(PointLayout { x: 1, y: VerticalLayout::Column(0), visible_count });
    }
    panel
}
