//! The parameters and presets of `samplers`.

use bayescope::sampler::Algorithm;
use bayescope_scene::demo::{Demo, Preset};
use bayescope_scene::frame::ColorRole;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};

use super::animation::create_animation;
use super::parameters::{
    ADAPT, ALGORITHM_LABELS, DEFAULT_ITERATION_COUNT, DEFAULT_STEP_SIZE, EXPRESSION, LEAPFROG_COUNT, PROPOSAL_SD,
    STEP_SIZE, TARGET, is_tuned_manually,
};
use super::target::{TARGET_LABELS, is_typed};
use crate::keys;

const DEFAULT_EXPRESSION: &[f64] = &to_code_points(b"-(x^2 * y^2 + x^2 + y^2) / 2");
const DEFAULT_STARTS: &[f64] = &[-2.5, 2.0, 2.5, 2.0, -2.0, -2.0, 2.0, -2.0];

pub static DEMO: Demo = Demo {
    id: "samplers",
    link_code: 22,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(TARGET, Group::Model, Domain::Choice(TARGET_LABELS), &[1.0]).role(ColorRole::Truth).primary(),
        Parameter::new(EXPRESSION, Group::Model, Domain::Text, DEFAULT_EXPRESSION)
            .if_absent(DEFAULT_EXPRESSION)
            .visible_when(is_typed)
            .primary(),
        Parameter::new(keys::ALGORITHM, Group::Run, Domain::Choice(ALGORITHM_LABELS), &[2.0]).primary(),
        Parameter::new(PROPOSAL_SD, Group::Run, Domain::Shape(0.02, 10.0), &[0.8])
            .visible_when(|settings| is_tuned_manually(settings, Algorithm::Metropolis))
            .primary(),
        Parameter::new(STEP_SIZE, Group::Run, Domain::Shape(0.02, 2.0), &[DEFAULT_STEP_SIZE])
            .visible_when(|settings| {
                is_tuned_manually(settings, Algorithm::Hmc) || is_tuned_manually(settings, Algorithm::Nuts)
            })
            .primary(),
        Parameter::new(LEAPFROG_COUNT, Group::Run, Domain::Integer(1, 100), &[12.0])
            .visible_when(|settings| is_tuned_manually(settings, Algorithm::Hmc))
            .primary(),
        Parameter::new(ADAPT, Group::Run, Domain::Toggle, &[0.0]),
        Parameter::new(keys::START, Group::Run, Domain::Real(-5.0, 5.0), DEFAULT_STARTS),
        Parameter::new(keys::ITERATIONS, Group::Run, Domain::Integer(20, 10_000), &[DEFAULT_ITERATION_COUNT]),
        Parameter::new(keys::SEED, Group::Run, Domain::Seed, &[1.0]).role(ColorRole::Data),
        Parameter::toggle(keys::SUBSTEPS, false),
    ],
    presets: &[
        Preset::new("comparison", &[(TARGET, &[0.0]), (keys::ALGORITHM, &[5.0])]),
        Preset::new("funnel", &[(TARGET, &[2.0]), (STEP_SIZE, &[0.6])]),
        Preset::new("two-modes", &[(TARGET, &[4.0])]),
        Preset::new("approximations", &[(keys::ALGORITHM, &[7.0])]),
    ],
    data: None,
    update_dependents: |_, _| (),
    create_animation,
};

const fn to_code_points<const N: usize>(ascii: &[u8; N]) -> [f64; N] {
    let mut code_points = [0.0; N];
    let mut index = 0;
    while index < N {
        code_points[index] = ascii[index] as f64;
        index += 1;
    }
    code_points
}
