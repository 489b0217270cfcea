//! Tests of scenes through `Session`, the front end's interface. A file that names no demo family covers every demo.

mod ab_test;
mod actions;
mod approximation;
mod authoring;
mod bayes_rule;
mod classification;
mod default_priors;
mod distribution_explorer;
mod editing;
mod extremes;
mod frame_inspection;
mod links;
mod mixture_defaults;
mod mixtures;
mod pin;
mod prior_terms;
mod questions;
mod regression;
mod retention;
mod row_results;
mod shown_numbers;
mod snapshots;
mod summaries;
mod support;
mod univariate;
mod wishart;
