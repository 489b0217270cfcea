//! Runs the checks and tests, cheapest first.

use std::process::Command;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use clap::Args;

use crate::process::Run;
use crate::toolchain::TARGET;
use crate::{build, node};

const TEST_RUNNER: &str = "tests/support/run-tests.mjs";
const CLIPPY: &str = "clippy --workspace --exclude xtask --lib --bins --tests --examples --locked --quiet";
/// The bindings are tested through JavaScript, so they are not compiled natively as well.
const RUST_TESTS: &str = "test --workspace --exclude xtask --exclude *-wasm --locked --quiet";

#[derive(Args)]
pub struct Options {
    /// Use a quick build, and skip clippy, doctests and all browser tests but one in Chromium
    #[arg(long)]
    quick: bool,
    /// Limit the tests that loop over demos to this one
    #[arg(requires = "quick")]
    demo: Option<String>,
}

pub fn run_checks(options: &Options) -> Result<()> {
    run_in_parallel([
        &|| {
            create_cargo("fetch --locked --quiet --target host-tuple --target").arg(TARGET).run()?;
            run_stage("rustfmt", || {
                create_cargo("fmt --all --check").run()?;
                create_cargo("fmt --manifest-path tests/bench/native/Cargo.toml --check").run()
            })
        },
        &|| {
            node::install_packages()?;
            run_stage("Biome", || node::create_tool_command("biome")?.args(["ci", "--error-on-warnings"]).run())
        },
    ])?;
    if options.quick { run_quick_stages(options.demo.as_deref()) } else { run_all_stages() }
}

fn run_all_stages() -> Result<()> {
    // Incremental state only slows a build that starts cold. One codegen unit takes the least CPU time in all.
    let settings = [("CARGO_INCREMENTAL", "0"), ("CARGO_PROFILE_DEV_CODEGEN_UNITS", "1")];
    let run_cargo = |arguments: &str| create_cargo(arguments).envs(settings).run();
    // Downloads, linking and bundling leave cores idle, so these run in parallel.
    run_in_parallel([
        &|| {
            run_in_parallel([
                &|| run_stage("browsers", || Command::new("node").arg("tests/support/install-browsers.mjs").run()),
                &|| run_stage("release build", || build::build(&build::Options::default())),
            ])?;
            run_stage("TypeScript", || node::create_tool_command("tsc")?.run())?;
            run_stage("JavaScript tests", || Command::new("node").arg(TEST_RUNNER).run())
        },
        &|| {
            let version = create_cargo("clippy --version").output()?.stdout;
            let lint_level = select_lint_level(&String::from_utf8_lossy(&version), env!("CARGO_PKG_RUST_VERSION"));
            run_stage("clippy", || {
                run_cargo(&format!("{CLIPPY} -- {lint_level}"))?;
                // `cargo clippy` would check xtask's dependencies, which are already compiled in its own profile.
                create_cargo(&format!("rustc --package xtask --profile xtask --tests --locked --quiet -- {lint_level}"))
                    .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
                    .run()
            })?;
            run_stage("Rust tests", || {
                run_cargo(RUST_TESTS)?;
                // In its own profile, whose dependencies are already compiled.
                create_cargo("test --package xtask --profile xtask --locked --quiet").run()
            })
        },
    ])
}

fn run_quick_stages(demo: Option<&str>) -> Result<()> {
    let demo_filter = demo.map(|id| ("BAYESCOPE_DEMO", id));
    run_in_parallel([
        &|| run_stage("Rust tests", || create_cargo(RUST_TESTS).arg("--tests").envs(demo_filter).run()),
        &|| {
            run_stage("quick build", || build::build(&build::Options::quick()))?;
            run_stage("TypeScript", || node::create_tool_command("tsc")?.run())?;
            run_stage("JavaScript tests", || {
                Command::new("node").args([TEST_RUNNER, "--quick"]).envs(demo_filter).run()
            })
        },
    ])
}

/// Warnings are errors only for the clippy of `rust_version`, which CI uses: every release adds lints.
fn select_lint_level(clippy_version: &str, rust_version: &str) -> &'static str {
    // The clippy of Rust 1.95 prints "clippy 0.1.95 (hash date)".
    let is_pinned = clippy_version.split_whitespace().nth(1) == Some(&format!("0.{rust_version}"));
    if is_pinned { "--deny warnings" } else { "--cap-lints warn" }
}

fn run_in_parallel<const N: usize>(tasks: [&(dyn Fn() -> Result<()> + Sync); N]) -> Result<()> {
    thread::scope(|scope| {
        let threads = tasks.map(|task| scope.spawn(task));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a stage panicked"))
    })
}

fn run_stage(name: &str, task: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("── {name}");
    let start = Instant::now();
    task()?;
    eprintln!("── {name}: passed in {} s", start.elapsed().as_secs());
    Ok(())
}

fn create_cargo(arguments: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(arguments.split(' '));
    cargo
}

#[test]
fn only_the_pinned_clippy_denies_warnings() {
    assert_eq!(select_lint_level("clippy 0.1.95 (59807616e1 2026-04-14)\n", "1.95"), "--deny warnings");
    assert_eq!(select_lint_level("clippy 0.1.97 (0123456789 2026-07-14)\n", "1.95"), "--cap-lints warn");
}
