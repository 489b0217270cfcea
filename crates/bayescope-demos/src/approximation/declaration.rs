//! 4.2: Gibbs sampling and mean-field variational inference, on one known Gaussian.

use bayescope_scene::demo::{Demo, Preset};
use bayescope_scene::frame::ColorRole;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};

use crate::approximation::create_animation;
use crate::keys;

/// Of a Gaussian tilted 30°, with variances 1 and 0.1 along its axes.
const CORRELATION: f64 = 0.776_516_366_533_118_4;

pub static DEMO: Demo = Demo {
    id: "approximation",
    link_code: 11,
    version1_parameter_ids: crate::version1::APPROXIMATION,
    parameters: &[
        Parameter::new(keys::CORRELATION, Group::Model, Domain::Between(-0.999, 0.999), &[CORRELATION])
            .role(ColorRole::Truth)
            .primary(),
        Parameter::new(keys::VARIANCES, Group::Model, Domain::Shape(0.05, 5.0), &[0.775, 0.325]).role(ColorRole::Truth),
        Parameter::new(keys::MEAN, Group::Model, Domain::Real(-3.0, 3.0), &[0.0, 0.0]).role(ColorRole::Truth),
        Parameter::new(keys::START, Group::Run, Domain::Real(-4.0, 4.0), &[-2.0, 1.6]),
        Parameter::new(keys::STEPS, Group::Run, Domain::Integer(0, 100_000), &[200.0]).primary(),
        Parameter::new(keys::SEED, Group::Run, Domain::Seed, &[13.0]).role(ColorRole::Data),
    ],
    presets: &[
        Preset::new("strong", &[(keys::CORRELATION, &[0.99]), (keys::STEPS, &[1000.0])]),
        Preset::new("independent", &[(keys::CORRELATION, &[0.0])]),
        Preset::new("long-run", &[(keys::STEPS, &[10_000.0])]),
    ],
    data: None,
    update_dependents: |_, _| (),
    create_animation,
};
