//! Reads and writes the options of a chain.

use bayescope::check;
use bayescope::plain::{Names, Value};
use bayescope::sampler::{Algorithm, MetricKind, PosteriorConfig, SamplerConfig};

use crate::fit::options::{read_optional_choice, read_seed};
use crate::input::{Field, Result};

static ALGORITHMS: Names = &Algorithm::NAMES;
static METRICS: Names = &MetricKind::NAMES;

/// The options of one chain, followed by the caller's.
macro_rules! list_option_names {
    ($($name:literal),*) => {
        &["algorithm", "seed", "warmup", "stepSize", "leapfrogCount", "metric", "targetAcceptance", "maxTreeDepth", $($name),*]
    };
}

/// The options of `fit`.
pub static CHAIN_OPTIONS: Names = list_option_names!("chain");
static POSTERIOR_OPTIONS: Names = list_option_names!("chains", "draws", "onProgress");

pub fn read_optional_number(options: &Field, name: &'static str) -> Result<Option<f64>> {
    options.get(name)?.into_optional().map(|field| field.read_number()).transpose()
}

pub fn read_optional_count(options: &Field, name: &'static str, max: u32) -> Result<Option<u32>> {
    let check_count = |number| check::integer(name, number, max.into()).map_err(|error| error.within("options"));
    Ok(read_optional_number(options, name)?.map(check_count).transpose()?.map(|count| count as u32))
}

pub fn read_sampler_config(options: &Field) -> Result<SamplerConfig> {
    let defaults = SamplerConfig::new(Algorithm::ALL[read_optional_choice(options, "algorithm", ALGORITHMS)?]);
    let max_tree_depth = read_optional_count(options, "maxTreeDepth", SamplerConfig::MAX_TREE_DEPTH)?;
    Ok(SamplerConfig {
        warmup: read_optional_count(options, "warmup", SamplerConfig::MAX_ITERATIONS)?,
        step_size: read_optional_number(options, "stepSize")?,
        leapfrog_count: read_optional_count(options, "leapfrogCount", SamplerConfig::MAX_LEAPFROG_COUNT)?,
        metric: MetricKind::ALL[read_optional_choice(options, "metric", METRICS)?],
        target_acceptance: read_optional_number(options, "targetAcceptance")?,
        max_tree_depth: max_tree_depth.unwrap_or(defaults.max_tree_depth),
        ..defaults
    })
}

pub fn read_posterior_config(options: &Field) -> Result<PosteriorConfig> {
    options.check_keys(POSTERIOR_OPTIONS)?;
    let defaults = PosteriorConfig::default();
    let chain_count = read_optional_count(options, "chains", PosteriorConfig::MAX_CHAIN_COUNT)?;
    let draw_count = read_optional_count(options, "draws", SamplerConfig::MAX_ITERATIONS)?;
    Ok(PosteriorConfig {
        sampler: read_sampler_config(options)?,
        chain_count: chain_count.unwrap_or(defaults.chain_count),
        draw_count: draw_count.unwrap_or(defaults.draw_count),
        seed: read_seed(options.get("seed")?)?,
    })
}

/// The options that reproduce a run.
pub fn write_posterior_config(config: &PosteriorConfig) -> Value {
    let sampler = &config.sampler;
    let numbers = [
        ("seed", Some(config.seed.into())),
        ("chains", Some(config.chain_count.into())),
        ("warmup", sampler.warmup.map(f64::from)),
        ("draws", Some(config.draw_count.into())),
        ("targetAcceptance", sampler.target_acceptance),
        ("maxTreeDepth", Some(sampler.max_tree_depth.into())),
        ("stepSize", sampler.step_size),
        ("leapfrogCount", sampler.leapfrog_count.map(f64::from)),
    ];
    let mut properties = vec![
        ("algorithm", Value::Tag(sampler.algorithm.name())),
        ("metric", Value::Tag(METRICS[sampler.metric as usize])),
    ];
    properties.extend(numbers.into_iter().filter_map(|(name, number)| Some((name, Value::Number(number?)))));
    Value::Object(properties)
}
