//! An A/B test: the posteriors of two groups' proportions, rates or means, and of their difference.

mod analysis;
mod animation;
mod data_panel;
pub mod declaration;
mod densities;
mod groups;
mod history;
mod memoized;
mod numbers;
mod parameters;
mod timeline;
mod view;
