//! Seeded random sequences of user actions, on every demo.

use bayescope::Rng;
use bayescope_scene::{Change, Dataset, MatrixForm, Phase, Session, Viewport, Widget};

use crate::support::{
    check_key, check_text, create_link, create_pointer, draw_and_check, get_control_values, get_results,
    list_tested_demos, make_columns, open_demo, open_link,
};

/// Larger counts and iteration limits only take longer; `extremes` covers them.
const MAX_INTEGER_OFFSET: f64 = 40.0;

struct RandomUser {
    session: Session,
    rng: Rng,
    t: f64,
    /// Fewer than the history's limit, so that undo reaches the initial scene.
    datasets: Vec<Dataset>,
}

impl RandomUser {
    fn sample_index(&mut self, count: usize) -> usize {
        (self.rng.uniform() * count as f64) as usize
    }

    fn move_slider(&mut self) -> Change {
        let controls = self.session.metadata().controls;
        let control = &controls[self.sample_index(controls.len())];
        let mut numbers = get_control_values(control);
        let index = self.sample_index(control.entries.len());
        let entry = control.entries[index];
        let fraction = self.rng.uniform();
        numbers[index] = if entry.integer {
            (entry.min + fraction * (entry.max - entry.min).min(MAX_INTEGER_OFFSET)).round()
        } else if entry.log {
            entry.min * (entry.max / entry.min).powf(fraction)
        } else {
            entry.min + fraction * (entry.max - entry.min)
        };
        if control.widget == Widget::Matrix {
            let order = numbers.len().isqrt();
            numbers[index % order * order + index / order] = numbers[index];
        }
        let phase = if self.sample_index(3) == 0 { Phase::InProgress } else { Phase::Finished };
        self.session.set(control.key, control.instance_index, &numbers, MatrixForm::Declared, phase)
    }

    fn use_pointer(&mut self) -> Change {
        let fractions = [self.rng.uniform(), self.rng.uniform(), self.rng.uniform()];
        let panels = &self.session.frame(self.t, &Viewport::default()).panels;
        let panel = &panels[(fractions[2] * fractions[2] * panels.len() as f64) as usize];
        let id = panel.id;
        let [x, y] = panel.domain();
        let random_position = [x.lerp(fractions[0]), y.lerp(fractions[1])];
        let focus_index = self.sample_index(8) as i32;
        let target_position = self.session.focus_target(id, focus_index).unwrap_or(random_position);
        let demo = self.session.metadata().demo;
        for position in [random_position, target_position] {
            self.session
                .hit_test(&create_pointer(id, position))
                .lines
                .iter()
                .for_each(|line| check_text(demo, line, demo));
        }
        match self.sample_index(5) {
            0 => self.session.press(&create_pointer(id, random_position)),
            1 => self.session.spray(&create_pointer(id, random_position)),
            2 => self.session.erase(&create_pointer(id, target_position)),
            _ => self
                .session
                .press(&create_pointer(id, target_position))
                .and_then(|_| self.session.drag(random_position)),
        }
    }

    fn perform_action(&mut self) -> Change {
        let metadata = self.session.metadata();
        let choice = self.sample_index(1000);
        match self.sample_index(27) {
            0 => self.session.load_preset(Some(metadata.presets[choice % metadata.presets.len()])),
            1 => self.session.select_source(
                metadata.builtin_datasets.get(choice % (metadata.builtin_datasets.len() + 1)).unwrap_or(&"simulated"),
            ),
            2 => self.session.undo(),
            3 => self.session.redo(),
            4 => self.session.release(),
            5 => self.session.cancel(),
            6 if metadata.pinned.is_some() => self.session.set_pin((choice > 250).then_some(self.t as u32)),
            7 => self.session.observe(choice as u32 % 3),
            8 => self.session.reset_points(),
            9..=11 => {
                self.t = self.rng.uniform() * f64::from(metadata.step_count.min(60));
                Ok(None)
            }
            12..=17 => self.use_pointer(),
            18 => self.session.scale_prior(),
            19 if !self.datasets.is_empty() => self.session.load(&self.datasets[choice % self.datasets.len()]),
            20 => self.session.select_source("loaded"),
            _ => self.move_slider(),
        }
    }
}

fn check_metadata(session: &Session, context: &str) {
    let metadata = session.metadata();
    let check = |key: String| check_key(metadata.demo, &key, context);
    for control in &metadata.controls {
        check(format!("control.{}", control.key));
        if control.widget == Widget::Matrix {
            check(format!("control.{}.inverse", control.key));
        }
        let mut entries = control.entries.iter().chain(&control.inverse);
        assert!(
            entries.all(|entry| (entry.value == 0.0 && entry.log && !entry.integer)
                || (entry.min..=entry.max).contains(&entry.value)),
            "{context}: {}",
            control.key
        );
    }
    metadata.presets.iter().for_each(|preset| check(format!("preset.{preset}.notice")));
    let options = metadata.controls.iter().flat_map(|control| &control.options);
    for text in options.chain(&metadata.notes).chain(&metadata.observations) {
        check_text(metadata.demo, text, context);
    }
}

#[test]
fn random_actions_give_valid_frames_and_exact_links_and_can_be_undone() {
    let seed_count = std::env::var("BAYESCOPE_SEEDS").map_or(1, |seed_count| seed_count.parse().unwrap());
    for (demo, seed) in list_tested_demos().flat_map(|demo| (0..seed_count).map(move |seed| (demo, seed))) {
        let session = open_demo(demo);
        let make_dataset = |variant: usize| {
            let columns = make_columns(&session, variant);
            Dataset::with_literal_names(&vec!["x".into(); columns.len()], &[], columns)
        };
        let datasets = session.metadata().schema.map_or_else(Vec::new, |_| [0, 1].map(make_dataset).into());
        let mut user = RandomUser { session, rng: Rng::new(seed, 0, 0), t: 0.0, datasets };
        let initial_link = create_link(&user.session);
        for action in 0..120 {
            let context = format!("{demo}, seed {seed}, action {action}");
            match user.perform_action() {
                Ok(step) => user.t = step.map_or(user.t, |step| step.min(60).into()),
                Err(error) => check_text(demo, &error, &context),
            }
            let session = &mut user.session;
            let context = format!("{context}, t = {}, {}", user.t, create_link(session));
            check_metadata(session, &context);
            draw_and_check(session, user.t, &context);
            if action % 10 == 9 {
                session.release().unwrap();
                let mut reopened = open_link(&create_link(session));
                let step = user.t as u32;
                assert_eq!(create_link(&reopened), create_link(session), "{context}");
                assert!(
                    get_results(&mut reopened, step) == get_results(session, step),
                    "{context}: the reopened link has different results"
                );
            }
        }
        while user.session.metadata().can_undo {
            user.session.undo().unwrap();
        }
        assert_eq!(create_link(&user.session), initial_link, "{demo}, seed {seed}");
    }
}
