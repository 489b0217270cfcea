//! The parameter keys of `hierarchical`.

bayescope_scene::parameter_keys! {
    PARAMETERIZATION = "parameterization",
    PRIOR_SD = "prior-sd",
    PRIOR_TAU = "prior-tau",
}

pub const PARAMETERIZATION_LABELS: &[&str] =
    &["parameterization.auto", "parameterization.non-centered", "parameterization.centered"];
