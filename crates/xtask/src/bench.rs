//! Installs the benchmark's baselines, builds what it measures, and starts it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;

use crate::process::{Run, find_cache_directory, install_conda_packages};
use crate::{build, node};

const NATIVE_RUNNER: &str = "target/bench/release/bayescope-bench";
const REQUIREMENTS: &str = "tests/bench/python/requirements.txt";
const R_PACKAGES: [&str; 4] = ["r-bayesm=3.1_7", "r-mvnfast=0.2.8", "r-jsonlite", "r-rhpcblasctl"];

#[derive(Args)]
pub struct Options {
    /// Run only the jobs whose names contain all these words. Each result replaces its row in tests/bench/results.md
    #[arg(value_name = "WORDS")]
    filters: Vec<String>,
    /// Measure what was last built, and build only what is missing
    #[arg(long)]
    no_build: bool,
}

pub fn run_benchmark(options: &Options) -> Result<()> {
    let (python, rscript) = (install_python()?, install_r()?);
    Command::new("node").args(["tests/support/install-browsers.mjs", "CHROMIUM"]).run()?;
    if !options.no_build || !Path::new("dist").exists() {
        build::build(&build::Options::default())?;
    }
    if !options.no_build || !Path::new(NATIVE_RUNNER).exists() {
        Command::new("cargo")
            .args([
                "build",
                "--release",
                "--manifest-path",
                "tests/bench/native/Cargo.toml",
                "--target-dir",
                "target/bench",
            ])
            .run()?;
    }
    node::create_tool_command("tsx")?
        .arg("tests/bench/main.ts")
        .args(&options.filters)
        .env("BENCH_PYTHON", python)
        .env("BENCH_RSCRIPT", rscript)
        .env("BENCH_NATIVE", NATIVE_RUNNER)
        .run()
}

/// Uses the engines that were last built.
pub fn check_scripts(filters: &[String]) -> Result<()> {
    let (python, rscript) = (install_python()?, install_r()?);
    if !Path::new("dist").exists() {
        build::build(&build::Options::default())?;
    }
    node::create_tool_command("tsx")?
        .arg("tests/bench/scripts/main.mjs")
        .args(filters)
        .env("BENCH_PYTHON", python)
        .env("BENCH_RSCRIPT", rscript)
        .run()
}

fn install_python() -> Result<PathBuf> {
    let directory = find_cache_directory("python")?;
    let (python, installed) = (directory.join("bin/python"), directory.join("requirements.txt"));
    if !python.exists() {
        let system = which::which("python3").context("the benchmark needs Python 3.11 or later")?;
        Command::new(system).args(["-m", "venv"]).arg(&directory).run()?;
    }
    if fs::read(&installed).ok() != Some(fs::read(REQUIREMENTS)?) {
        Command::new(&python).args(["-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS]).run()?;
        fs::copy(REQUIREMENTS, installed)?;
    }
    Ok(python)
}

fn install_r() -> Result<PathBuf> {
    let directory = find_cache_directory("r")?;
    if !directory.join("lib/R/library/RhpcBLASctl").exists() {
        which::which("micromamba").context("the benchmark needs micromamba, to install R and its baselines")?;
        install_conda_packages(&directory, &R_PACKAGES)?;
    }
    Ok(directory.join("bin/Rscript"))
}
