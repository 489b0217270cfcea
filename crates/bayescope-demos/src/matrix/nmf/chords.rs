//! The spectrogram of a synthesized sequence of notes and chords: a row for each frame, and a column for each band.

use bayescope_scene::interval::Interval;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, random};

pub const BAND_COUNT: usize = 48;
/// In hertz.
pub const FREQUENCY_RANGE: Interval = Interval::new(200.0, 1400.0);
const PEAK_DEVIATION: f64 = 13.0;
const HARMONIC_COUNT: u32 = 5;
const FRAMES_PER_BEAT: usize = 8;

pub struct Note {
    pub name: &'static str,
    /// The fundamental, in hertz.
    frequency: f64,
    /// The frames in which its amplitude falls by a factor of e.
    decay_time: f64,
}

const NOTES: [Note; 5] = [
    Note { name: "label.note.c", frequency: 261.6, decay_time: 9.0 },
    Note { name: "label.note.e", frequency: 329.6, decay_time: 6.0 },
    Note { name: "label.note.g", frequency: 392.0, decay_time: 4.0 },
    Note { name: "label.note.b", frequency: 493.9, decay_time: 7.0 },
    Note { name: "label.note.d", frequency: 587.3, decay_time: 5.0 },
];

#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    /// Single notes and chords.
    Mixed,
    ChordsOnly,
    /// One chord, whose notes also decay together, so that the spectrogram has rank 1.
    OneChord,
}

impl Score {
    /// For each beat, the mask of the notes that sound. Except in `OneChord`, each note sounds without each other one.
    fn list_beats(self) -> [u8; 8] {
        match self {
            Self::Mixed => [0b11111, 0b01001, 0b01010, 0b10100, 0b10011, 0b00110, 0b00101, 0b11111],
            Self::ChordsOnly => [0b11111, 0b01011, 0b01110, 0b01101, 0b00111, 0b10011, 0b10110, 0b10101],
            Self::OneChord => [0b11111; 8],
        }
    }

    pub const fn to_value(self) -> f64 {
        self as u8 as f64
    }
}

bayescope_scene::parameter_keys! {
    LOUDNESS = "loudness",
    NOTE_COUNT = "notes",
    SCORE = "score",
}

pub const NOTE_COUNT_PARAMETER: Parameter =
    Parameter::new(NOTE_COUNT, Group::Truth, Domain::Integer(1, NOTES.len() as u32), &[3.0]).primary();
pub const SCORE_PARAMETER: Parameter = Parameter::new(
    SCORE,
    Group::Truth,
    Domain::Choice(&["score.mixed", "score.chords-only", "score.one-chord"]),
    &[0.0],
);
pub const LOUDNESS_PARAMETER: Parameter = Parameter::new(LOUDNESS, Group::Truth, Domain::Between(0.1, 100.0), &[30.0]);

impl Note {
    /// The amplitude in each band, relative to the peak of the fundamental.
    pub fn compute_spectrum(&self) -> Vec<f64> {
        let compute_amplitude = |band: usize| {
            let frequency = FREQUENCY_RANGE.lerp((band as f64 + 0.5) / BAND_COUNT as f64);
            let compute_harmonic = |order: f64| {
                libm::exp(-0.5 * ((frequency - order * self.frequency) / PEAK_DEVIATION).powi(2)) / order.sqrt()
            };
            (1..=HARMONIC_COUNT).map(|order| compute_harmonic(order.into())).sum()
        };
        (0..BAND_COUNT).map(compute_amplitude).collect()
    }
}

pub fn list_notes(settings: &Settings) -> &'static [Note] {
    &NOTES[..settings.integer(NOTE_COUNT)]
}

/// It reads the default column names, because `Settings::is_simulated` is false while the truth is hidden.
pub fn is_spectrogram(data: &Dataset) -> bool {
    data.columns.len() == BAND_COUNT && data.names[0].key == "axis.x-of"
}

/// Each cell is a Poisson count.
pub fn simulate_spectrogram(settings: &Settings) -> Vec<Vec<f64>> {
    let score = [Score::Mixed, Score::ChordsOnly, Score::OneChord][settings.integer(SCORE)];
    let (notes, beats, loudness) = (list_notes(settings), score.list_beats(), settings.number(LOUDNESS));
    let spectra: Vec<Vec<f64>> = notes.iter().map(Note::compute_spectrum).collect();
    let mut frame = 0;
    random::simulate_columns(settings, &mut |rng, counts| {
        let beat = beats[frame / FRAMES_PER_BEAT % beats.len()];
        counts.fill(0.0);
        for (index, spectrum) in spectra.iter().enumerate().filter(|(index, _)| beat >> index & 1 == 1) {
            let decay_time = notes[if score == Score::OneChord { 0 } else { index }].decay_time;
            let amplitude = loudness * libm::exp(-((frame % FRAMES_PER_BEAT) as f64) / decay_time);
            counts.iter_mut().zip(spectrum).for_each(|(rate, weight)| *rate += amplitude * weight);
        }
        for count in counts {
            *count = rng.poisson(*count);
        }
        frame += 1;
    })
}
