//! Draws a question: the shaded probability, a handle for each bound, and the answer.

use std::rc::Rc;

use super::answer::Question;
use super::parameters::Relation;
use crate::frame::{ColorRole, Frame, MarkVariant, Panel, PanelKind, QuestionView, Style};
use crate::interval::Interval;
use crate::message::Message;
use crate::parameter::key;
use crate::parameter::settings::Settings;
use crate::plot::{Binning, DensityCurve, RegionShading, RenderContext, extend_damped, plot_range, support_range};

/// The id of the panel that is added for a quantity that has none.
const PANEL_ID: &str = "question";
/// The heights of a bound's handle and of the candidate positions of the answer, as fractions of the panel's.
const HANDLE_HEIGHT: f64 = 0.42;
const LABEL_HEIGHTS: [f64; 4] = [0.56, 0.3, 0.7, 0.84];

impl Question {
    /// The shading of the credible region in the panel `id`, which may show this question's probability instead.
    pub fn region_shading(&self, id: &str) -> RegionShading {
        let shows_probability = self.quantity.panel.unwrap_or(PANEL_ID) == id && self.range().is_some();
        if shows_probability { RegionShading::None } else { RegionShading::Darker }
    }

    /// The x `range` of the panel `id`, extended to the question's bounds if they are in it and not too far away.
    pub fn extend_range(&self, id: &str, range: Interval) -> Interval {
        if self.region_shading(id) == RegionShading::Darker {
            return range;
        }
        let bounds = Interval::from_values(&self.bounds);
        let margin = 0.06 * range.union(bounds).width();
        let target = Interval::new(bounds.min - margin, bounds.max + margin).clamp_to(support_range(&*self.plotted));
        extend_damped(range, target)
    }

    /// Adds the question to the quantity's panel, or in a new panel after the main ones.
    pub fn draw(&self, frame: &mut Frame, context: &RenderContext) {
        let index = frame.panels.iter().position(|panel| Some(panel.id) == self.quantity.panel).unwrap_or_else(|| {
            let index = frame.panels.iter().take_while(|panel| panel.kind == PanelKind::Main).count();
            frame.panels.insert(index, self.create_panel(context));
            index
        });
        let panel = &mut frame.panels[index];
        let probability = self.format_probability();
        let estimate = self.rule.format_estimate(&*self.quantity.distribution);
        frame.question = Some(QuestionView { panel: panel.id, answer: probability.clone(), estimate });
        let Some((range, probability)) = self.range().zip(probability) else { return };
        // A count's bar extends half a unit to each side.
        let margin = if self.plotted.is_discrete() { 0.5 } else { 0.0 };
        let edges = Interval::new(range.min - margin, range.max + margin);
        self.shade_probability(panel, edges);
        self.add_bounds(panel, edges);
        self.label_probability(panel, edges, probability.clone());
        panel.caption =
            Message::new("question.equals").with_argument(self.format_event()).with_argument(probability.clone());
        frame.add_readout(self.format_event(), probability);
    }

    fn create_panel(&self, context: &RenderContext) -> Panel {
        let Self { quantity, plotted, rule, .. } = self;
        let support = support_range(&**plotted);
        let range = self.extend_range(PANEL_ID, plot_range(&**plotted).to_axis_range().padded(0.15).clamp_to(support));
        let y_max = 1.22 * DensityCurve::new(&**plotted, range).max_height;
        let domain = [range, Interval::new(0.0, if y_max > 0.0 { y_max } else { 1.0 })];
        let labels = [quantity.label.clone(), "axis.density".into()];
        let mut panel = context.create_panel(PANEL_ID, PanelKind::Main, "question.title", domain, labels);
        panel.add_density_with_region(
            &**plotted,
            &rule.find_region(&**plotted),
            self.region_shading(PANEL_ID),
            Style::new(quantity.source.role()),
        );
        panel.caption = rule.format_caption("interval.caption", &*quantity.distribution);
        panel.set_density_tooltip(plotted.clone());
        panel
    }

    fn shade_probability(&self, panel: &mut Panel, edges: Interval) {
        let x = panel.domain()[0];
        let style = Style::new(self.quantity.source.role()).opacity(0.36);
        let is_outside = self.relation == Relation::Outside;
        if self.plotted.is_discrete() {
            let binning = Binning::for_masses(x);
            let mut masses = binning.masses(&*self.plotted);
            for (index, mass) in masses.iter_mut().enumerate() {
                *mass *= f64::from(edges.contains(binning.bin(index).lerp(0.5)) != is_outside);
            }
            return panel.add_bin_bars(binning, &masses, style);
        }
        let density = DensityCurve::new(&*self.plotted, x);
        if is_outside {
            panel.fill_density_range(&density, Interval::new(f64::NEG_INFINITY, edges.min), style);
            panel.fill_density_range(&density, Interval::new(edges.max, f64::INFINITY), style);
        } else {
            panel.fill_density_range(&density, edges, style);
        }
    }

    /// Adds a line and a handle at each finite end of `edges`.
    fn add_bounds(&self, panel: &mut Panel, edges: Interval) {
        let has_two_bounds = self.relation.has_two_bounds();
        let key = if has_two_bounds { key::BOUNDS } else { key::THRESHOLD };
        let is_reversed = self.bounds[0] > self.bounds[1];
        let is_discrete = self.plotted.is_discrete();
        for (edge, is_upper) in [(edges.min, false), (edges.max, true)] {
            if edge.is_infinite() {
                continue;
            }
            let entry = usize::from(has_two_bounds && is_upper != is_reversed);
            let offset = self.bounds[entry] - edge;
            let on_drag = move |settings: &mut Settings, [x, _]: [f64; 2]| {
                settings.set_clamped(key, entry, if is_discrete { libm::round(x + offset) + 0.0 } else { x });
            };
            panel.add_vertical_line(edge, Style::new(ColorRole::Text).size(1.2));
            let position = [edge, panel.domain()[1].lerp(HANDLE_HEIGHT)];
            panel.add_custom_handle(key, position, ColorRole::Text, Rc::new(on_drag));
        }
    }

    /// Puts `probability` beside a bound, on its shaded side.
    fn label_probability(&self, panel: &mut Panel, edges: Interval, probability: Message) {
        let [x, y] = panel.domain();
        let (edge, side) = match self.relation {
            Relation::Below | Relation::AtMost => (edges.max, MarkVariant::Left),
            Relation::Outside => (edges.max, MarkVariant::Right),
            _ => (edges.min, MarkVariant::Right),
        };
        let positions = LABEL_HEIGHTS.map(|fraction| [x.clamp(edge), y.lerp(fraction)]);
        let label = Message::new("question.label").with_argument(probability);
        let mark_count = panel.marks.len();
        panel.add_label(label, positions.as_flattened(), Style::new(ColorRole::Text).variant(side));
        // Labels are placed in order, and the answer must not be the one that is omitted.
        let added_count = panel.marks.len() - mark_count;
        panel.marks.rotate_right(added_count);
    }
}
