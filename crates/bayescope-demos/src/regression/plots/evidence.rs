//! The evidence for each number of weights.

use std::cell::RefCell;

use bayescope::{Conjugate, Design, LinearRegressionModel, Statistic};
use bayescope_scene::conjugate::PosteriorSnapshot;
use bayescope_scene::frame::{MarkVariant, Panel, PanelKind, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::RenderContext;

use crate::keys;
use crate::ranking::find_max_index;

/// The evidence is compared for up to this many weights, or up to the model's own number.
pub const MIN_COMPARED_SIZES: usize = 15;

/// The log evidence of the polynomial models of every size, on the same points.
pub struct EvidenceByDegree {
    largest_model: LinearRegressionModel,
    /// The sufficient statistic at every `SPACING` points, computed on demand.
    checkpoints: RefCell<Vec<Design>>,
}

impl EvidenceByDegree {
    const SPACING: usize = 1024;

    pub fn new(largest_model: LinearRegressionModel) -> Self {
        Self { checkpoints: vec![largest_model.empty()].into(), largest_model }
    }

    fn compute_design(&self, columns: &[&[f64]], n: usize) -> Design {
        let checkpoints = &mut *self.checkpoints.borrow_mut();
        for index in checkpoints.len()..=n / Self::SPACING {
            let mut design = checkpoints[index - 1].clone();
            design.add_rows(columns, (index - 1) * Self::SPACING..index * Self::SPACING);
            checkpoints.push(design);
        }
        let mut design = checkpoints[n / Self::SPACING].clone();
        design.add_rows(columns, n - n % Self::SPACING..n);
        design
    }

    /// The log evidence against M, where a click chooses M.
    pub fn draw_panel(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Panel {
        let mut design = self.compute_design(&snapshot.data.column_slices(), snapshot.n.saturating_sub(1));
        if let Some(point) = &snapshot.latest_point() {
            design.add(point, snapshot.step_fraction);
        }
        let mut interpolated = self.largest_model.log_evidence_by_size(&design);
        let at_step =
            snapshot.latest_point().filter(|_| snapshot.step_fraction < 1.0).map_or(interpolated.clone(), |point| {
                design.add(&point, 1.0 - snapshot.step_fraction);
                self.largest_model.log_evidence_by_size(&design)
            });
        let size = snapshot.settings.integer(keys::WEIGHT_COUNT);
        let peak_index = find_max_index(&interpolated);

        // With many points the differences would be lost in the ticks' last digits.
        let max_evidence = interpolated[peak_index];
        let is_relative = max_evidence.is_finite() && max_evidence.abs() > 1e4;
        interpolated.iter_mut().filter(|_| is_relative).for_each(|evidence| *evidence -= max_evidence);
        // The evidence of an underfitted model is unbounded below, so the y range is limited to keep the rest readable.
        let evidence_range = Interval::from_values(&interpolated).to_axis_range();
        let max_range_width = 1.5 * Interval::from_values(&interpolated[peak_index..]).width() + 30.0;
        let y_range = Interval::new(evidence_range.min.max(evidence_range.max - max_range_width), evidence_range.max);
        let domain = [
            Interval::new(0.3, interpolated.len() as f64 + 0.7),
            Interval::new(y_range.lerp(-0.1), y_range.lerp(1.35)),
        ];
        let labels = ["axis.size".into(), if is_relative { "axis.evidence.relative" } else { "axis.evidence" }.into()];
        let mut panel = context.create_panel("sizes", PanelKind::Minor, "panel.sizes", domain, labels);
        panel.x.ticks = Ticks::Integer;
        let y = panel.domain()[1];
        panel.add_bars(vec![size as f64 - 0.45, y.min, size as f64 + 0.45, y.max], Style::POSTERIOR.opacity(0.12));
        let points: Vec<_> =
            (1..).zip(&interpolated).filter(|(_, y)| y.is_finite()).map(|(m, &y)| [m.into(), y]).collect();
        panel.add_line(points.concat(), Style::POSTERIOR.size(1.2).opacity(0.6));
        for [m, evidence] in points {
            let style = Style::POSTERIOR.size(if m == size as f64 { 4.5 } else { 2.6 });
            let is_below = evidence < y.lerp(0.04);
            let style = if is_below { style.variant(MarkVariant::Ring) } else { style };
            panel.add_dots(&[m, evidence.max(y.lerp(0.04))], style);
        }
        let best_index = find_max_index(&at_step);
        let log_bayes_factor = at_step[best_index] - at_step[size - 1];
        let key = if snapshot.n == 0 {
            "caption.sizes.none"
        } else if log_bayes_factor.is_nan() {
            "problem.overflow"
        } else if best_index + 1 == size {
            "caption.sizes.best"
        } else {
            "caption.sizes"
        };
        if snapshot.n > 0 {
            panel.add_label(
                "label.best".into(),
                &[peak_index as f64 + 1.0, interpolated[peak_index] + 2.0 * panel.pixel_size()[1]],
                Style::POSTERIOR.variant(MarkVariant::Above),
            );
        }
        panel.caption = Message::numbers(key, &[best_index as f64 + 1.0, size as f64, log_bayes_factor.max(0.0)]);
        panel.set_click_parameter(keys::WEIGHT_COUNT);
        panel.set_tooltip(move |[m, _], _| {
            let evidence = at_step.get((m - 0.5) as usize).filter(|evidence| evidence.is_finite());
            evidence.map(|&evidence| Message::numbers("probe.size", &[evidence])).into_iter().collect()
        });
        panel.interaction.hides_y_coordinate = true;
        panel
    }
}
