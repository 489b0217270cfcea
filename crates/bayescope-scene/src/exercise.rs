//! Exercise mode: what a scene locks and hides, and how that filters a frame.

use serde::Serialize;

use crate::frame::{ClickAction, ColorRole, Frame, Mark, MarkVariant, Panel};
use crate::interaction::VerticalLayout;
use crate::message::{Message, MessageArgument};

/// A set of flags. Links store the bits, so they must never change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exercise(pub u8);

/// What an [`Exercise`] does now: once it is revealed, it hides nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "the flags are independent")]
pub struct ExerciseState {
    pub locks_data: bool,
    pub hides_truth: bool,
    pub hides_answers: bool,
    pub is_revealed: bool,
}

impl Exercise {
    pub const LOCK_DATA: u8 = 1;
    pub const HIDE_TRUTH: u8 = 2;
    pub const HIDE_ANSWERS: u8 = 4;
    pub const REVEALED: u8 = 8;
    pub const ALL_BITS: u8 = 15;

    pub fn state(self) -> ExerciseState {
        let is_revealed = self.0 & Self::REVEALED != 0;
        ExerciseState {
            locks_data: self.0 & Self::LOCK_DATA != 0,
            hides_truth: self.0 & Self::HIDE_TRUTH != 0 && !is_revealed,
            hides_answers: self.0 & Self::HIDE_ANSWERS != 0 && !is_revealed,
            is_revealed,
        }
    }

    /// Removes the locked interactions and the hidden answers. A hidden truth needs no filter, because the animation
    /// is created without it.
    pub(crate) fn filter_frame(self, frame: &mut Frame) {
        let ExerciseState { locks_data, hides_answers, .. } = self.state();
        if hides_answers {
            frame.readouts.clear();
            frame.equations.clear();
            if let Some(question) = &mut frame.question {
                (question.answer, question.estimate) = (None, Message::default());
            }
        }
        for panel in &mut frame.panels {
            if locks_data {
                lock_points(panel);
            }
            if hides_answers && has_answers(panel) {
                remove_answers(panel);
            }
        }
    }
}

fn is_inferred(role: ColorRole) -> bool {
    matches!(role, ColorRole::Posterior | ColorRole::Predictive | ColorRole::Pinned | ColorRole::Cluster)
}

/// A panel of data alone has none, unless its caption predicts the next observation.
fn has_answers(panel: &Panel) -> bool {
    panel.caption.key == "caption.next" || panel.marks.iter().any(|mark| is_inferred(mark.style.role))
}

fn has_number(message: &Message) -> bool {
    message.args.iter().any(|argument| match argument {
        MessageArgument::Number(_) => true,
        MessageArgument::Literal(_) => false,
        MessageArgument::Message(nested) => has_number(nested),
    })
}

fn lock_points(panel: &mut Panel) {
    panel.handles.retain(|handle| !matches!(handle.role, ColorRole::Truth | ColorRole::Data));
    if panel.interaction.brush.take().is_some() {
        panel.click = ClickAction::Nothing;
    }
    if let Some(layout) = panel.interaction.points.take() {
        panel.interaction.hides_y_coordinate |= matches!(layout.y, VerticalLayout::Constant(_));
        panel.click = ClickAction::Nothing;
    }
}

/// The curves stay, and every number and interval bar that describes them is removed.
fn remove_answers(panel: &mut Panel) {
    panel.caption = Message::default();
    panel.interaction.tooltip = None;
    panel.marks.retain(|mark| mark.style.role == ColorRole::Data || !mark.text.as_ref().is_some_and(has_number));
    // An interval bar is the marks on a horizontal line that has a tick at each end.
    let has_ticks = |mark: &&Mark| is_interval_role(mark.style.role) && mark.style.variant == MarkVariant::Tick;
    let bar_heights: Vec<f64> =
        panel.marks.iter().filter(has_ticks).filter_map(|mark| mark.xy.0.get(1).copied()).collect();
    let is_on_bar = |mark: &Mark| mark.xy.0.iter().skip(1).step_by(2).all(|y| bar_heights.contains(y));
    panel.marks.retain(|mark| !(is_interval_role(mark.style.role) && is_on_bar(mark)));
}

/// A cluster's ticks are data points, so its role is excluded.
fn is_interval_role(role: ColorRole) -> bool {
    is_inferred(role) && role != ColorRole::Cluster
}
