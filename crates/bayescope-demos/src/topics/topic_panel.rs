//! The topics, as their most probable words or as images.

use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, Style};

use super::layout::{PixelLayout, Rectangle, truncate_to_width};
use super::simulation::IMAGE_SIDE;
use super::snapshot::{MAX_RANKED_WORDS, Snapshot, Transition};

/// Lengths in ems.
const LINE_HEIGHT: f64 = 1.45;
const HEADING_HEIGHT: f64 = 1.9;
const MIN_COLUMN_WIDTH: f64 = 6.0;
const COLUMN_GAP: f64 = 0.6;
/// Topics for which there is no space for this many words are left out.
const MIN_WORD_COUNT: f64 = 2.0;

/// A topic and one of its words.
type Entry = (usize, usize);

pub fn draw_topics(context: &RenderContext, transition: &Transition) -> Panel {
    let mut layout = PixelLayout::new(context, "posterior", "panel.topics");
    let has_images = transition.documents.has_images();
    let (targets, entries) =
        if has_images { draw_images(&mut layout, transition) } else { draw_lists(&mut layout, transition) };
    let shown_count = entries.last().map_or(0, |&(topic, _)| topic + 1);
    let caption = if shown_count < transition.topic_count() {
        Message::numbers("caption.topics.first", &[shown_count as f64, transition.topic_count() as f64])
    } else {
        Message::new(if has_images { "caption.topics.images" } else { "caption.topics" })
    };
    let Transition { documents, current, .. } = transition.clone();
    let describe_entry = move |index: usize| {
        let (topic, word) = entries[index];
        let numbers = [topic as f64 + 1.0, current.topics[topic].get_probability(word)];
        vec![Message::numbers("probe.topic-word", &numbers).with_argument(documents.describe_word(word))]
    };
    layout.set_tooltip(targets, Box::new(describe_entry));
    layout.finish(caption)
}

fn compute_probability(transition: &Transition, (topic, word): Entry) -> f64 {
    transition.interpolate(|snapshot| snapshot.topics[topic].get_probability(word))
}

/// The probability that fills a bar or a pixel. It stays above that of an even start, which should look flat.
fn compute_full_scale(transition: &Transition) -> f64 {
    let find_max = |snapshot: &Snapshot| {
        snapshot.topics.iter().map(|topic| topic.get_probability(topic.top_words[0])).fold(0.0, f64::max)
    };
    transition.interpolate(find_max).max((4.0 / transition.documents.corpus.vocabulary_size() as f64).min(1.0))
}

fn draw_lists(layout: &mut PixelLayout, transition: &Transition) -> (Vec<Rectangle>, Vec<Entry>) {
    let (em, [width, height], topic_count) = (layout.em, layout.panel.size, transition.topic_count());
    let (line_height, gap) = (LINE_HEIGHT * em, COLUMN_GAP * em);
    let max_column_count = (((width + gap) / (MIN_COLUMN_WIDTH * em)) as usize).max(1);
    let max_row_count = (height / (HEADING_HEIGHT * em + MIN_WORD_COUNT * line_height + gap)) as usize;
    let row_count = topic_count.div_ceil(max_column_count).min(max_row_count).max(1);
    let column_count = topic_count.div_ceil(row_count).min(max_column_count);
    let (cell_width, cell_height) = ((width + gap) / column_count as f64, (height + gap) / row_count as f64);
    let list_height = cell_height - gap - HEADING_HEIGHT * em;
    let word_count = ((list_height / line_height) as usize).clamp(1, MAX_RANKED_WORDS);
    let line_height = (list_height / word_count as f64).clamp(line_height, 1.35 * line_height);
    let full_scale = compute_full_scale(transition);
    let word_style = Style::new(ColorRole::Text).size(em).variant(MarkVariant::Right);
    let heading_style = Style { role: ColorRole::Faint, size: em - 1.0, ..word_style };
    let (mut targets, mut entries) = (Vec::new(), Vec::new());
    for (index, topic) in transition.current.topics.iter().enumerate().take(row_count * column_count) {
        let cell = Rectangle { left: 0.0, top: 0.0, width: cell_width, height: cell_height };
        let cell = Rectangle { width: cell_width - gap, ..cell.to_grid_cell(index, column_count) };
        let heading =
            Message::numbers("label.topic", &[index as f64 + 1.0, (100.0 * topic.token_fraction + 0.5).floor()]);
        layout.add_word(heading, Rectangle { height: 1.2 * em, ..cell }, heading_style);
        layout.add_rectangle(Rectangle { top: cell.top + 1.3 * em, height: 0.3 * em, ..cell }, index, 1.0);
        for (rank, &word) in topic.top_words.iter().enumerate().take(word_count) {
            // A word that enters the list rises from its last line.
            let previous_rank = transition.previous.topics[index].top_words.iter().position(|&other| other == word);
            let ranks = Interval::new(previous_rank.unwrap_or(word_count).min(word_count - 1) as f64, rank as f64);
            let top = cell.top + HEADING_HEIGHT * em + ranks.lerp(transition.fraction) * line_height;
            let bounds = Rectangle { top, height: line_height - 0.18 * em, ..cell };
            let bar_width = bounds.width * compute_probability(transition, (index, word)) / full_scale;
            layout.add_rectangle(Rectangle { width: bar_width, ..bounds }, index, 0.5);
            let text = truncate_to_width(transition.documents.describe_word(word), 1.35 * bounds.width / em);
            layout.add_word(text, bounds.inset(0.25 * em, 0.0), word_style);
            targets.push(bounds);
            entries.push((index, word));
        }
    }
    (targets, entries)
}

fn draw_images(layout: &mut PixelLayout, transition: &Transition) -> (Vec<Rectangle>, Vec<Entry>) {
    let (em, [width, height], topic_count) = (layout.em, layout.panel.size, transition.topic_count());
    let column_count = IMAGE_SIDE.max((2.0 * topic_count as f64).sqrt() as usize);
    let row_count = topic_count.div_ceil(column_count) as f64;
    let side = (width / column_count as f64).min(height / row_count - 1.4 * em).max(5.0);
    let cell_height = side + 1.4 * em;
    let (left, top) = ((width - side * column_count as f64) / 2.0, ((height - cell_height * row_count) / 2.0).max(0.0));
    let full_scale = compute_full_scale(transition);
    let (mut targets, mut entries) = (Vec::new(), Vec::new());
    for topic in 0..topic_count {
        let cell = Rectangle { left, top, width: side, height: cell_height }.to_grid_cell(topic, column_count);
        let heading_bounds = Rectangle { top: cell.top + 0.3 * em, height: em, ..cell };
        layout.add_word(
            Message::number(topic as f64 + 1.0),
            heading_bounds,
            Style::new(ColorRole::Faint).size(em - 1.0),
        );
        let image = Rectangle { top: cell.top + 1.2 * em, height: side, ..cell }.inset(0.07 * side, 0.07 * side);
        for word in 0..transition.documents.corpus.vocabulary_size() {
            let opacity = compute_probability(transition, (topic, word)) / full_scale;
            layout.add_rectangle(image.to_pixel(word), topic, 0.05 + 1.1 * opacity);
            targets.push(image.to_pixel(word));
            entries.push((topic, word));
        }
    }
    (targets, entries)
}
