//! The semantic colors of marks and controls.

use serde::Serialize;

/// What a mark represents. The front end's theme maps each role to a color.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ColorRole {
    Truth,
    Data,
    Prior,
    Likelihood,
    Posterior,
    Predictive,
    Pinned,
    Cluster,
    Text,
    Faint,
    Paper,
}
