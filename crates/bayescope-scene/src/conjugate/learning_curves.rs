//! Learning curves: the KL divergence from the truth and the log evidence per point, against n.

use std::rc::Rc;

use bayescope::Update;

use super::checkpoints::PosteriorCheckpoints;
use super::snapshot::{ConjugateDemo, PosteriorSnapshot};
use crate::frame::{ColorRole, Frame, Panel, PanelKind, Style, Ticks};
use crate::interval::Interval;
use crate::message::Message;
use crate::plot::RenderContext;

const GRID_STEP_COUNT: usize = 40;
/// The floor on the logarithmic axis for a divergence that is zero or below rounding error.
const MIN_DIVERGENCE: f64 = 1e-9;

/// Both curves over the whole timeline, as interleaved (n, y) pairs.
pub struct LearningCurves {
    divergence: Vec<f64>,
    evidence: Vec<f64>,
}

impl LearningCurves {
    pub fn new(
        checkpoints: &PosteriorCheckpoints,
        demo: &dyn ConjugateDemo,
        row_count: usize,
    ) -> Result<Self, Message> {
        // Quadratic spacing, because the curves change fastest at small n.
        let mut steps: Vec<_> = (0..=GRID_STEP_COUNT)
            .map(|index| {
                (row_count as f64 * (index * index) as f64 / (GRID_STEP_COUNT * GRID_STEP_COUNT) as f64).ceil()
            })
            .collect();
        steps.dedup();
        let mut curves = Self { divergence: Vec::new(), evidence: Vec::new() };
        for n in steps {
            let update = checkpoints.update(n)?;
            curves.divergence.extend(divergence_point(demo, &update).into_iter().flatten());
            curves.evidence.extend(evidence_point(&update).into_iter().flatten());
        }
        Ok(curves)
    }

    pub fn draw(
        &self,
        frame: &mut Frame,
        snapshot: &PosteriorSnapshot,
        demo: &Rc<dyn ConjugateDemo>,
        context: &RenderContext,
    ) {
        let create_chart = |id, title, label, curve: &[f64], current_point: Option<[f64; 2]>, role| {
            // A predictive of categories can equal the truth by chance, which would flatten the rest of the curve.
            let heights = curve.iter().chain(current_point.iter().flatten()).skip(1).step_by(2);
            let heights = heights.filter(|&&height| height != libm::log10(MIN_DIVERGENCE));
            let heights = heights.fold(Interval::EMPTY, |range, &height| range.including(height));
            let domain =
                [Interval::new(0.0, snapshot.data.row_count().max(1) as f64).padded(0.02), heights.padded(0.1)];
            let mut panel =
                context.create_panel(id, PanelKind::Minor, title, domain, ["axis.n".into(), Message::new(label)]);
            panel.x.ticks = Ticks::Integer;
            panel.add_partial_line(curve, current_point, Style::new(role));
            panel
        };
        if let Some(divergence) = demo.divergence(&snapshot.at_step.predictive) {
            let current_point = divergence_point(&**demo, &snapshot.interpolated);
            let mut panel = create_chart(
                "divergence",
                "panel.divergence",
                "axis.divergence",
                &self.divergence,
                current_point,
                ColorRole::Predictive,
            );
            panel.y.ticks = Ticks::Log;
            panel.caption = Message::numbers("caption.divergence", &[divergence]);
            let demo = demo.clone();
            set_curve_tooltip(&mut panel, snapshot, Box::new(move |update| demo.divergence(&update.predictive)));
            frame.panels.push(panel);
            frame.add_readout("readout.divergence", Message::number(divergence));
        }
        let evidence = snapshot.at_step.log_evidence + 0.0;
        let current_point = evidence_point(&snapshot.interpolated);
        let mut panel = create_chart(
            "evidence",
            "panel.evidence",
            "axis.evidence-per-point",
            &self.evidence,
            current_point,
            ColorRole::Posterior,
        );
        panel.caption = match evidence_point(&snapshot.at_step) {
            Some([_, per_point]) => Message::numbers("caption.evidence", &[evidence, per_point]),
            None => "caption.evidence.none".into(),
        };
        set_curve_tooltip(&mut panel, snapshot, Box::new(|update| Some(evidence_point(update)?[1])));
        frame.panels.push(panel);
    }
}

type CurveValue = Box<dyn Fn(&Update) -> Option<f64>>;

/// Makes the tooltip give the curve's exact value at the pointer's n.
fn set_curve_tooltip(panel: &mut Panel, snapshot: &PosteriorSnapshot, value_at: CurveValue) {
    let checkpoints = snapshot.checkpoints.clone();
    let label = panel.y.label.clone();
    let step_count = snapshot.data.row_count() as f64;
    panel.set_tooltip(move |[n, _], _| {
        let n = Some(libm::round(n)).filter(|n| (0.0..=step_count).contains(n));
        let value = n.and_then(|n| value_at(&checkpoints.update(n).ok()?));
        value
            .map(|value| Message::new("probe.value").with_argument(label.clone()).with_argument(Message::number(value)))
            .into_iter()
            .collect()
    });
    panel.interaction.hides_y_coordinate = true;
}

fn divergence_point(demo: &dyn ConjugateDemo, update: &Update) -> Option<[f64; 2]> {
    let divergence = demo.divergence(&update.predictive).filter(|divergence| divergence.is_finite())?;
    Some([update.n, libm::log10(divergence.max(MIN_DIVERGENCE))])
}

fn evidence_point(update: &Update) -> Option<[f64; 2]> {
    (update.n >= 1.0).then(|| [update.n, update.log_evidence / update.n])
}
