//! Identities that the distributions and models must satisfy, whatever their formulas.

mod checking;
mod conjugate;
mod contrast;
mod divergence;
mod mixture;
mod mixture_averaging;
mod mixture_reference;
mod multivariate;
mod query;
mod support;
mod univariate;
