//! Finds or installs a Rust compiler that has the WebAssembly target.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use wait_timeout::ChildExt;

use crate::process::{find_cache_directory, install_conda_packages};

pub const TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";
/// Behind some proxies rustup hangs.
const RUSTUP_TIMEOUT: Duration = Duration::from_secs(30);

/// A `cargo` that can build for [`TARGET`].
pub fn find_wasm_cargo() -> Result<Command> {
    if is_target_installed() {
        return Ok(Command::new("cargo"));
    }
    let conda = find_cache_directory("rust-wasm")?;
    if !conda.join("lib/rustlib").join(TARGET).exists() {
        let has_micromamba = which::which("micromamba").is_ok();
        if add_target_with_rustup(has_micromamba.then_some(RUSTUP_TIMEOUT))? {
            return Ok(Command::new("cargo"));
        }
        if !has_micromamba {
            bail!("Rust's {TARGET} target is missing. Run `rustup target add {TARGET}`, or install micromamba");
        }
        install_conda_packages(&conda, &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{TARGET}={CONDA_RUST}")])?;
    }
    create_conda_cargo(&conda.join("bin"))
}

fn is_target_installed() -> bool {
    Command::new("rustc")
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

fn add_target_with_rustup(timeout: Option<Duration>) -> Result<bool> {
    let Ok(mut rustup) = Command::new("rustup").args(["target", "add", TARGET]).spawn() else {
        return Ok(false);
    };
    if let Some(timeout) = timeout
        && rustup.wait_timeout(timeout)?.is_none()
    {
        rustup.kill()?;
    }
    Ok(rustup.wait()?.success() && is_target_installed())
}

fn create_conda_cargo(bin: &Path) -> Result<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = Command::new(bin.join("cargo"));
    cargo.env("PATH", env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&path)))?);
    // The cargo that started xtask points these at its own compiler.
    for name in ["CARGO", "RUSTC", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "LD_LIBRARY_PATH"] {
        cargo.env_remove(name);
    }
    Ok(cargo)
}
