//! The demos, with a directory for each family.
//!
//! ```
//! use bayescope_demos::registry;
//! use bayescope_scene::{MatrixForm, Phase, Session, Viewport};
//!
//! let mut session = Session::open(registry::ALL, "mv-gaussian-mean", || 0.0).unwrap();
//! session.set("prior-mean", 0, &[10.0, 20.0], MatrixForm::Declared, Phase::Finished).unwrap();
//! let frame = session.frame(12.5, &Viewport::default());
//! assert_eq!(frame.panels[1].id, "posterior");
//! ```

mod ab_test;
mod approximation;
mod bayes_rule;
mod classification;
mod conversions;
mod datasets;
mod distribution_explorer;
mod glm;
mod hierarchical;
mod hmm;
mod keys;
mod latent;
mod matrix;
mod mixture;
mod monte_carlo;
mod multivariate;
mod ranking;
pub mod registry;
mod regression;
pub mod sampler_messages;
mod samplers;
mod standardization;
mod tensor;
mod topics;
mod univariate;
mod version1;
