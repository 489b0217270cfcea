//! A panel without axes, whose words and rectangles are laid out in CSS pixels from its top left corner.

use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{Message, MessageArgument, Panel, PanelKind, Style};

use super::simulation::IMAGE_SIDE;

/// Rectangles with the same topic and opacity form one mark, so opacity has only this many levels.
const OPACITY_LEVEL_COUNT: usize = 20;
/// In ems. It fits the built-in words in either language.
const TRANSLATED_WORD_WIDTH: f64 = 3.1;

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rectangle {
    pub fn contains(self, [x, y]: [f64; 2]) -> bool {
        (self.left..self.left + self.width).contains(&x) && (self.top..self.top + self.height).contains(&y)
    }

    pub fn inset(self, x_margin: f64, y_margin: f64) -> Self {
        let (width, height) = (self.width - 2.0 * x_margin, self.height - 2.0 * y_margin);
        Self { left: self.left + x_margin, top: self.top + y_margin, width, height }
    }

    /// The cell `index` of a grid of copies of this rectangle, in row-major order.
    pub fn to_grid_cell(self, index: usize, column_count: usize) -> Self {
        let (row, column) = ((index / column_count) as f64, (index % column_count) as f64);
        Self { left: self.left + column * self.width, top: self.top + row * self.height, ..self }
    }

    /// The pixel `word` of an image that fills this rectangle.
    pub fn to_pixel(self, word: usize) -> Self {
        let side = IMAGE_SIDE as f64;
        Self { width: self.width / side, height: self.height / side, ..self }.to_grid_cell(word, IMAGE_SIDE)
    }
}

/// An estimate, in ems. The renderer shrinks a word that turns out wider.
pub fn estimate_width(word: &Message) -> f64 {
    let get_width = |character| match character {
        'f' | 'i' | 'j' | 'l' | 'r' | 't' | '\'' | ' ' | '.' => 0.36,
        'm' | 'w' => 0.92,
        '\u{1100}'.. => 1.0,
        _ => 0.63,
    };
    if word.as_literal().is_empty() { TRANSLATED_WORD_WIDTH } else { word.as_literal().chars().map(get_width).sum() }
}

/// A user's text, cut to about `max_width` ems.
pub fn truncate_to_width(text: Message, max_width: f64) -> Message {
    let width = estimate_width(&text);
    if width <= max_width || text.as_literal().is_empty() {
        return text;
    }
    let kept_count = (text.as_literal().chars().count() as f64 * (max_width - 1.0) / width) as usize;
    Message::literal(&text.as_literal().chars().take(kept_count).chain(['…']).collect::<String>())
}

/// The positions and the texts of one mark of words.
struct WordGroup {
    style: Style,
    xy: Vec<f64>,
    words: Vec<MessageArgument>,
}

pub struct PixelLayout {
    pub panel: Panel,
    /// The font size, which grows with the panel.
    pub em: f64,
    /// The corners of the rectangles of each topic and opacity level.
    rectangles: Vec<Vec<f64>>,
    word_groups: Vec<WordGroup>,
}

impl PixelLayout {
    pub fn new(context: &RenderContext, id: &'static str, title: &'static str) -> Self {
        let mut panel = context.create_panel(id, PanelKind::Main, title, [Interval::UNIT; 2], Default::default());
        (panel.x.ticks, panel.y.ticks) = (Ticks::None, Ticks::None);
        let em = ((panel.size[0] * panel.size[1]).sqrt() / 32.0).floor().clamp(11.0, 22.0);
        Self { panel, em, rectangles: Vec::new(), word_groups: Vec::new() }
    }

    /// The lower left and the upper right corner, in the panel's coordinates.
    pub fn to_corners(&self, Rectangle { left, top, width, height }: Rectangle) -> [f64; 4] {
        let [x_scale, y_scale] = self.panel.size;
        [left / x_scale, 1.0 - (top + height) / y_scale, (left + width) / x_scale, 1.0 - top / y_scale]
    }

    pub fn add_rectangle(&mut self, bounds: Rectangle, topic: usize, opacity: f64) {
        let level = ((opacity * OPACITY_LEVEL_COUNT as f64 + 0.5) as usize).clamp(1, OPACITY_LEVEL_COUNT);
        let index = topic * OPACITY_LEVEL_COUNT + level - 1;
        self.rectangles.resize(self.rectangles.len().max(index + 1), Vec::new());
        let corners = self.to_corners(bounds);
        self.rectangles[index].extend(corners);
    }

    pub fn add_word(&mut self, word: Message, bounds: Rectangle, style: Style) {
        let index = self.word_groups.iter().position(|group| group.style == style).unwrap_or(self.word_groups.len());
        if index == self.word_groups.len() {
            self.word_groups.push(WordGroup { style, xy: Vec::new(), words: Vec::new() });
        }
        let corners = self.to_corners(bounds.inset(0.0, bounds.height / 2.0));
        self.word_groups[index].xy.extend(corners);
        self.word_groups[index].words.push(MessageArgument::Message(word));
    }

    /// `get_lines` gives the tooltip for the index of the one of `targets` that is under the pointer.
    pub fn set_tooltip(&mut self, targets: Vec<Rectangle>, get_lines: Box<dyn Fn(usize) -> Vec<Message>>) {
        let [width, height] = self.panel.size;
        self.panel.set_tooltip(move |[x, y], _| {
            let index = targets.iter().position(|target| target.contains([x * width, (1.0 - y) * height]));
            index.map(&get_lines).unwrap_or_default()
        });
    }

    pub fn finish(mut self, caption: Message) -> Panel {
        for (index, xy) in self.rectangles.into_iter().enumerate() {
            let opacity = (index % OPACITY_LEVEL_COUNT + 1) as f64 / OPACITY_LEVEL_COUNT as f64;
            self.panel.add_bars(xy, Style::cluster(index / OPACITY_LEVEL_COUNT).opacity(opacity));
        }
        for WordGroup { style, xy, words } in self.word_groups {
            self.panel.add_words(words, xy, style);
        }
        self.panel.caption = caption;
        self.panel
    }
}
