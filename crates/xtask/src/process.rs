//! Runs other programs, naming the one that failed, and installs those that are missing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub trait Run {
    /// Runs with inherited stdio until it exits. A non-zero exit status is an error.
    fn run(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let arguments: Vec<_> = [self.get_program()]
            .into_iter()
            .chain(self.get_args())
            .map(|argument| argument.to_string_lossy())
            .collect();
        let line = arguments.join(" ");
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }
}

/// A directory in the user's cache, which all checkouts share.
pub fn find_cache_directory(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this account has no cache directory")?.join("bayescope").join(name))
}

pub fn install_conda_packages(directory: &Path, packages: &[&str]) -> Result<()> {
    eprintln!("Installing {} from conda-forge into {}", packages.join(", "), directory.display());
    let flags = ["--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
    Command::new("micromamba").arg("create").args(flags).arg(directory).args(packages).run()
}
