//! The panels of the components: each one's part of the matrix, and the two factors.

use std::rc::Rc;

use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{ColorScale, RenderContext};
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, PanelKind, Style};

use super::chords::{FREQUENCY_RANGE, Note, is_spectrogram};
use super::estimate::Estimate;
use super::matrix::{MAX_BIN_COUNT, average_bins};
use super::matrix_panel::{compute_row_span, name_row_axis};
use crate::matrix::cell_grid::{TileShape, arrange_tiles, create_tile_panel, find_index};
use crate::matrix::factors::create_factor_panel;

/// A component with a smaller fraction of the counts is unused.
const MIN_FRACTION: f64 = 0.005;
/// A component is named after a true note whose spectrum has at least this cosine similarity with it.
const MIN_NOTE_SIMILARITY: f64 = 0.97;
/// In CSS pixels. A narrower tile's label has no percentage.
const MIN_FULL_LABEL_WIDTH: f64 = 90.0;
const LEGEND_STYLE: Style = Style::new(ColorRole::Faint);

pub fn count_used_components(estimate: &Estimate) -> usize {
    estimate.fractions.iter().filter(|&&fraction| fraction >= MIN_FRACTION).count()
}

/// `true_notes` is empty if the truth is unknown or hidden.
pub fn draw_parts(
    context: &RenderContext,
    estimate: &Rc<Estimate>,
    true_notes: &[Note],
    image_side: Option<usize>,
) -> Panel {
    let title = if image_side.is_some() { "panel.basis-images" } else { "panel.parts" };
    let mut panel = create_tile_panel(context, "posterior", PanelKind::Main, title);
    if is_spectrogram(&estimate.matrix.data) {
        panel.x.label = name_row_axis(&estimate.matrix);
    }
    let shape = if image_side.is_some() { TileShape::Square } else { TileShape::Labeled };
    let tiles = arrange_tiles(&panel, estimate.component_count(), shape);
    let spectra: Vec<Vec<f64>> = true_notes.iter().map(Note::compute_spectrum).collect();
    for (component, &bounds) in tiles.iter().enumerate() {
        let (basis, style) = (estimate.get_basis(component), Style::cluster(component));
        if let Some(side) = image_side {
            let scale = ColorScale::sequential(compute_color_range(estimate, component, basis), style);
            panel.add_matrix(basis, side, bounds, scale);
            continue;
        }
        let [width, height] = [0, 1].map(|axis| bounds[axis].width() * panel.size[axis]);
        let activations = average_bins(estimate.get_binned_activations(component), (width as usize).max(1));
        let mut part = Vec::new();
        for weight in average_bins(basis, (height as usize).clamp(1, MAX_BIN_COUNT)).into_iter().rev() {
            part.extend(activations.iter().map(|activation| weight * activation));
        }
        panel.add_matrix(&part, activations.len(), bounds, ColorScale::sequential(estimate.matrix.color_range, style));
        let is_match = |spectrum: &Vec<f64>| estimate.compute_similarity(component, spectrum) >= MIN_NOTE_SIMILARITY;
        let note = spectra.iter().position(is_match).map(|index| true_notes[index].name);
        let mut label = Message::numbers(note.unwrap_or("plain"), &[component as f64 + 1.0]);
        if width >= MIN_FULL_LABEL_WIDTH {
            label = Message::numbers("label.share", &[estimate.fractions[component]]).with_argument(label);
        }
        let label_style = Style::new(ColorRole::Text).variant(MarkVariant::Above);
        panel.add_label(label, &[bounds[0].lerp(0.5), bounds[1].max], label_style);
    }
    if image_side.is_some() {
        add_relative_legend(&mut panel);
    } else {
        panel.add_color_legend(ColorScale::sequential(estimate.matrix.color_range, LEGEND_STYLE), "legend.expected");
    }
    let counts = [count_used_components(estimate), estimate.component_count()].map(|count| count as f64);
    let key = match image_side {
        _ if counts[0] < counts[1] => "caption.parts.unused",
        Some(_) => "caption.basis-images",
        None => "caption.parts",
    };
    panel.caption = Message::numbers(key, &counts);
    let estimate = estimate.clone();
    panel.set_tooltip(move |[x, y], _| {
        let component = tiles.iter().position(|bounds| bounds[0].contains(x) && bounds[1].contains(y));
        let describe = |index: usize| Message::numbers("probe.share", &[index as f64 + 1.0, estimate.fractions[index]]);
        component.map(describe).into_iter().collect()
    });
    panel
}

/// From 0 to the largest of a component's `values`. An unused component, which only has its prior, is left blank.
fn compute_color_range(estimate: &Estimate, component: usize, values: &[f64]) -> Interval {
    Interval::new(
        0.0,
        if estimate.fractions[component] < MIN_FRACTION { 0.0 } else { Interval::from_values(values).max },
    )
}

fn add_relative_legend(panel: &mut Panel) {
    panel.add_color_legend(ColorScale::sequential(Interval::UNIT, LEGEND_STYLE), "legend.relative");
}

type GetFactor = fn(&Estimate, usize) -> &[f64];

/// Adds a strip for each component, and a tooltip with the factor's value.
fn add_strips(panel: &mut Panel, estimate: &Rc<Estimate>, get_factor: GetFactor) {
    let (x_range, component_count) = (panel.domain()[0], estimate.component_count());
    for component in 0..component_count {
        let values = get_factor(estimate, component);
        let bounds = [x_range, Interval::from_center((component_count - 1 - component) as f64, 0.46)];
        let scale = ColorScale::sequential(compute_color_range(estimate, component, values), Style::cluster(component));
        panel.add_matrix(values, values.len(), bounds, scale);
    }
    add_relative_legend(panel);
    let estimate = estimate.clone();
    panel.set_tooltip(move |[x, y], _| {
        let value = find_index(y, component_count).and_then(|index| {
            let values = get_factor(&estimate, component_count - 1 - index);
            Some(values[find_index(x_range.inverse_lerp(x) * values.len() as f64 - 0.5, values.len())?])
        });
        value.map(Message::number).into_iter().collect()
    });
}

pub fn draw_basis(context: &RenderContext, estimate: &Rc<Estimate>) -> Panel {
    let data = &estimate.matrix.data;
    let kind = if is_spectrogram(data) { PanelKind::Minor } else { PanelKind::Main };
    let mut panel =
        create_factor_panel(context, ("basis", kind, "panel.basis"), data.columns.len(), estimate.component_count());
    if is_spectrogram(data) {
        Interval { min: panel.x.min, max: panel.x.max } = FREQUENCY_RANGE;
        panel.x.label = "axis.frequency".into();
    } else {
        panel.x.label = "axis.column".into();
        panel.x.names.clone_from(&data.names);
    }
    add_strips(&mut panel, estimate, Estimate::get_basis);
    panel.caption = "caption.basis".into();
    panel
}

pub fn draw_activations(context: &RenderContext, estimate: &Rc<Estimate>) -> Panel {
    let description = ("activations", PanelKind::Minor, "panel.activations");
    let mut panel = create_factor_panel(context, description, 1, estimate.component_count());
    Interval { min: panel.x.min, max: panel.x.max } = compute_row_span(&estimate.matrix);
    panel.x.label = name_row_axis(&estimate.matrix);
    add_strips(&mut panel, estimate, Estimate::get_binned_activations);
    panel.caption = "caption.activations".into();
    panel
}
