//! Questions about distributions: probabilities of ranges, highest-density regions, and comparisons of two.
//!
//! ```
//! use bayescope::Beta;
//! use bayescope::query::{Contrast, IndependentPair, range_probability};
//!
//! let pair = IndependentPair::new(&Beta::new(121.0, 881.0)?.into(), &Beta::new(146.0, 856.0)?.into())?;
//! assert!((pair.compare().probability_greater - 0.9502).abs() < 1e-4);
//! assert!(range_probability(&Contrast::difference(pair), 0.01, f64::INFINITY) > 0.8);
//! # Ok::<(), bayescope::Error>(())
//! ```

mod contrast;
mod elicitation;
mod highest_density;
mod quadrature;
mod range;
mod root;
mod sampling;
mod univariate_mixture;

pub use contrast::{Comparison, Contrast, IndependentPair};
pub use highest_density::{categorical_highest_mass_region, highest_density_region};
pub use range::range_probability;
pub use sampling::sample_columns;
pub use univariate_mixture::UnivariateMixture;
