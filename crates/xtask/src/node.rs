//! Keeps `node_modules` equal to the lock file, and starts the tools in it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Run;

const INSTALLED_LOCK: &str = "node_modules/.installed-lock.json";

pub fn install_packages() -> Result<()> {
    let lock = fs::read("package-lock.json").context("could not read package-lock.json")?;
    if fs::read(INSTALLED_LOCK).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    let npm = which::which("npm").context("Node.js 20 or later is needed, with npm")?;
    // The package's `prepare` script calls this program, so running scripts would recurse without end.
    let flags = ["--ignore-scripts", "--include=dev", "--prefer-offline", "--no-audit", "--no-fund"];
    Command::new(npm).arg("ci").args(flags).run()?;
    Ok(fs::write(INSTALLED_LOCK, lock)?)
}

pub fn create_tool_command(name: &str) -> Result<Command> {
    let path = which::which_in(name, Some("node_modules/.bin"), ".")
        .with_context(|| format!("{name} is missing: delete node_modules and try again"))?;
    Ok(Command::new(path))
}
