//! The panels of linear regression.

pub mod curves;
pub mod evidence;
pub mod weights;
