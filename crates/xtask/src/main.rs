//! The project's commands: `cargo xtask build`, `serve`, `test`, `bench` and `check-scripts`.

mod allocation;
mod bench;
mod build;
mod check;
mod engines;
mod function_order;
mod node;
mod process;
mod toolchain;
mod traps;

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;

use crate::process::Run;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Build the site and the npm package into dist/
    Build(build::Options),
    /// Build, then serve dist/ on loopback
    Serve {
        #[command(flatten)]
        build: build::Options,
        /// The port to listen on; 0 takes any free one
        #[arg(long)]
        port: Option<u16>,
    },
    /// Run every check and test, browsers included
    Test(check::Options),
    /// Time the product beside its baselines, and check that their answers agree
    Bench(bench::Options),
    /// Run the generated Python, R and Stan scripts, and compare their numbers with the engine's
    CheckScripts {
        /// Run only the scripts whose names contain all these words. A run of every script records them for the tests
        #[arg(value_name = "WORDS")]
        filters: Vec<String>,
    },
}

fn main() -> ExitCode {
    match run_task(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run_task(task: Task) -> Result<()> {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    std::env::set_current_dir(Path::new(&manifest).join("../.."))?;
    engines::generate_programs()?;
    // The checks install the packages beside their other downloads.
    if !matches!(task, Task::Test(_)) {
        node::install_packages()?;
    }
    match task {
        Task::Build(options) => build::build(&options),
        Task::Serve { build, port } => {
            build::build(&build)?;
            Command::new("node").arg("www/bin/bayescope.js").args(port.map(|port| format!("--port={port}"))).run()
        }
        Task::Test(options) => check::run_checks(&options),
        Task::Bench(options) => bench::run_benchmark(&options),
        Task::CheckScripts { filters } => bench::check_scripts(&filters),
    }
}
