//! The first, middle and last frame of every demo. To record an intended change, run with `UPDATE_EXPECT=1`.

use std::fmt::{Result, Write};

use bayescope_scene::{Frame, Mark, Message, MessageArgument, Viewport};
use expect_test::expect_file;

use crate::support::{list_tested_demos, open_demo};

fn round_to_five_digits(number: f64) -> f64 {
    format!("{number:.4e}").parse().unwrap()
}

fn format_message(message: &Message) -> String {
    let format_argument = |arg: &MessageArgument| match arg {
        MessageArgument::Number(number) => format!(" {}", round_to_five_digits(*number)),
        MessageArgument::Literal(literal) => format!(" {literal:?}"),
        MessageArgument::Message(message) => format!(" ({})", format_message(message)),
    };
    // A rounded number's last argument is its exact value, which is not displayed.
    let argument_count = match message.key {
        "unrounded" => 1,
        "fixed" => 2,
        _ => message.args.len(),
    };
    message.key.to_owned() + &message.args[..argument_count].iter().map(format_argument).collect::<String>()
}

/// Writes one line for each role and shape of mark: the point count, and the bounding box in percent of the domain.
fn write_frame(frame: &Frame, output: &mut String) -> Result {
    writeln!(output, "== {}", format_message(&frame.status))?;
    if let Some(warning) = &frame.warning {
        writeln!(output, "!! {}", format_message(warning))?;
    }
    for panel in &frame.panels {
        let domain = panel.domain();
        writeln!(
            output,
            "{} {:?}: {}",
            panel.id,
            domain.map(|interval| [interval.min, interval.max].map(round_to_five_digits)),
            format_message(&panel.caption)
        )?;
        let format_kind = |mark: &Mark| format!("{:?} {:?}", mark.style.role, mark.shape);
        let mut marks: Vec<_> = panel.marks.iter().collect();
        marks.sort_by_key(|mark| format_kind(mark));
        for marks in marks.chunk_by(|a, b| format_kind(a) == format_kind(b)) {
            let xy: Vec<f64> = marks.iter().flat_map(|mark| mark.xy.0.clone()).collect();
            let bounds = [0, 1].map(|axis| {
                let percentages =
                    xy.iter().skip(axis).step_by(2).map(|&value| to_percent(domain[axis].inverse_lerp(value)));
                [percentages.clone().min().unwrap(), percentages.max().unwrap()]
            });
            writeln!(output, "  {} {}, {} points in {bounds:?}", marks.len(), format_kind(marks[0]), xy.len() / 2)?;
        }
    }
    for readout in &frame.readouts {
        writeln!(output, "{}: {}", format_message(&readout.label), format_message(&readout.value))?;
    }
    for equation in &frame.equations {
        let slots: Vec<Vec<f64>> =
            equation.slots.iter().map(|slot| slot.values.iter().copied().map(round_to_five_digits).collect()).collect();
        writeln!(output, "{}: {slots:?}", equation.key)?;
    }
    Ok(())
}

/// Margins put some marks at exactly half a percent, where the last bit must not decide the rounding.
fn to_percent(fraction: f64) -> i32 {
    (100.0 * fraction + 1e-6).round() as i32
}

#[test]
fn first_middle_and_last_frames_match_their_snapshots() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        let mut output = String::new();
        for step in [0, session.step_count() / 2, session.step_count()] {
            write_frame(session.frame(step.into(), &Viewport::default()), &mut output).unwrap();
        }
        expect_file![format!("snapshots/{demo}.txt")].assert_eq(&output);
    }
}
