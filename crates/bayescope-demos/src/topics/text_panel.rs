//! The documents, with each word in the color of its topic.

use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, Style};

use super::layout::{PixelLayout, Rectangle, estimate_width, truncate_to_width};
use super::numbers::describe_weights;
use super::snapshot::{TokenColor, Transition};

/// Lengths in ems.
const LINE_HEIGHT: f64 = 1.55;
const DOCUMENT_GAP: f64 = 0.55;
const WORD_PADDING: f64 = 0.22;
const WORD_GAP: f64 = 0.18;
const MAX_WORD_WIDTH: f64 = 12.0;
const NAME_WIDTH_RANGE: (f64, f64) = (2.8, 6.5);
/// A document may take more lines than this only if there are too few to fill the panel.
const MAX_LINE_COUNT: usize = 3;
/// The names of this many documents decide the width of their column.
const MEASURED_NAME_COUNT: usize = 12;
/// Text stays legible over its topic's color at this opacity, in both themes.
const MAX_WORD_OPACITY: f64 = 0.5;

/// A token as the panel shows it: its document and its row.
type Token = (usize, u32);

pub fn draw_documents(context: &RenderContext, transition: &Transition, caption: Message) -> Panel {
    let mut layout = PixelLayout::new(context, "data", "panel.documents");
    let draw = if transition.documents.has_images() { draw_images } else { draw_text };
    let (targets, tokens) = draw(&mut layout, transition);
    let Transition { documents, current, .. } = transition.clone();
    let describe_token = move |index: usize| {
        let (document, row) = tokens[index];
        let word = documents.describe_word(documents.get_word(row));
        let heading =
            Message::new("probe.word").with_argument(word).with_argument(documents.describe_document(document));
        describe_weights(heading, &current.compute_token_weights(&documents, document, &[row]))
    };
    layout.set_tooltip(targets, Box::new(describe_token));
    layout.finish(caption)
}

fn add_proportions(layout: &mut PixelLayout, proportions: &[f64], bounds: Rectangle) {
    let mut left = bounds.left;
    for (topic, proportion) in proportions.iter().enumerate() {
        layout.add_rectangle(Rectangle { left, width: proportion * bounds.width, ..bounds }, topic, 1.0);
        left += proportion * bounds.width;
    }
}

fn draw_text(layout: &mut PixelLayout, transition: &Transition) -> (Vec<Rectangle>, Vec<Token>) {
    let (documents, em, [width, height]) = (&transition.documents, layout.em, layout.panel.size);
    let listed = transition.first_document..documents.corpus.document_count();
    let measure_name = |document| {
        let name = documents.describe_document(document);
        if name.as_literal().is_empty() { 0.0 } else { estimate_width(&name) }
    };
    let name_width = listed.clone().take(MEASURED_NAME_COUNT).map(measure_name).fold(NAME_WIDTH_RANGE.0, f64::max);
    let name_width = name_width.min(NAME_WIDTH_RANGE.1);
    let (text_left, line_height) = ((name_width + 0.6) * em, LINE_HEIGHT * em);
    let shared_line_count = (height / listed.len() as f64 - DOCUMENT_GAP * em) / line_height;
    let max_height = MAX_LINE_COUNT.max(shared_line_count as usize) as f64 * line_height;
    let word_style = Style::new(ColorRole::Text).size(em);
    let name_style = Style::new(ColorRole::Faint).size(em - 1.0).variant(MarkVariant::Right);
    let (mut targets, mut tokens, mut top) = (Vec::new(), Vec::new(), 0.0);
    for document in listed {
        if top + line_height > height {
            break;
        }
        let name_bounds = Rectangle { left: 0.0, top, width: name_width * em, height: em };
        layout.add_word(truncate_to_width(documents.describe_document(document), name_width), name_bounds, name_style);
        let bar_bounds = Rectangle { top: top + 1.05 * em, height: 0.4 * em, ..name_bounds };
        add_proportions(layout, &transition.compute_proportions(document), bar_bounds);

        let (rows, first_target, bottom) = (documents.get_rows(document), targets.len(), height.min(top + max_height));
        let mut left = text_left;
        for &row in rows {
            let word = truncate_to_width(documents.describe_word(documents.get_word(row)), MAX_WORD_WIDTH);
            let word_width = (estimate_width(&word) + 2.0 * WORD_PADDING) * em;
            if left + word_width > width && left > text_left {
                if top + 2.0 * line_height > bottom + 0.5 {
                    break;
                }
                (left, top) = (text_left, top + line_height);
            }
            let bounds = Rectangle { left, top, width: word_width, height: line_height - WORD_GAP * em };
            layout.add_word(word, bounds.inset(1.0, 0.0), word_style);
            targets.push(bounds);
            tokens.push((document, row));
            left += word_width + WORD_GAP * em;
        }
        let colors = transition.compute_colors(document, &rows[..targets.len() - first_target]);
        for (&bounds, TokenColor { topic, certainty }) in targets[first_target..].iter().zip(colors) {
            layout.add_rectangle(bounds, topic, MAX_WORD_OPACITY * (0.2 + 0.8 * certainty * certainty));
        }
        top += line_height + DOCUMENT_GAP * em;
    }
    (targets, tokens)
}

/// Each document is an image, in which a pixel is as opaque as its word is frequent.
fn draw_images(layout: &mut PixelLayout, transition: &Transition) -> (Vec<Rectangle>, Vec<Token>) {
    let (documents, em, [width, height]) = (&transition.documents, layout.em, layout.panel.size);
    let column_count = ((width / (6.5 * em)) as usize).max(1);
    let cell_width = (width / column_count as f64).min(height / 1.1);
    let first_cell = Rectangle { left: 0.0, top: 0.0, width: cell_width, height: 1.1 * cell_width };
    let cell_count = column_count * ((height / first_cell.height) as usize).max(1);
    let (mut targets, mut tokens) = (Vec::new(), Vec::new());
    for (index, document) in (transition.first_document..documents.corpus.document_count()).take(cell_count).enumerate()
    {
        let cell = first_cell.to_grid_cell(index, column_count);
        let image = Rectangle { height: cell.width, ..cell }.inset(0.07 * cell.width, 0.07 * cell.width);
        let corners = layout.to_corners(image);
        layout.panel.add_bars(corners.into(), Style::new(ColorRole::Faint).opacity(0.07));
        let bar_bounds = Rectangle { top: image.top + image.height + 2.0, height: 0.4 * em, ..image };
        add_proportions(layout, &transition.compute_proportions(document), bar_bounds);
        let (rows, counts) = documents.count_words(document, documents.corpus.vocabulary_size());
        let max_count = counts.iter().copied().fold(1.0, f64::max);
        for ((&row, count), color) in rows.iter().zip(counts).zip(transition.compute_colors(document, &rows)) {
            let bounds = image.to_pixel(documents.get_word(row));
            layout.add_rectangle(bounds, color.topic, 0.1 + 0.9 * count / max_count);
            targets.push(bounds);
            tokens.push((document, row));
        }
    }
    (targets, tokens)
}
