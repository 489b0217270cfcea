//! Generates a program for each engine that the demo registry names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// The engine of a quick build, which links every demo.
pub const ALL_ENGINE: &str = "all";
const REGISTRY: &str = "crates/bayescope-demos/src/registry.rs";
const TEMPLATE: &str = "crates/bayescope-engine-wasm/src/main.rs";
/// Cargo finds the programs here by itself. Git ignores the directory.
const PROGRAM_DIRECTORY: &str = "crates/bayescope-engine-wasm/src/bin";

pub fn list_engines() -> Result<BTreeSet<String>> {
    parse_engine_names(&fs::read_to_string(REGISTRY)?)
}

/// Reads the source text, because linking the registry would compile every demo into xtask.
fn parse_engine_names(source: &str) -> Result<BTreeSet<String>> {
    let code_lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let names: BTreeSet<String> =
        code_lines.filter_map(|line| Some(line.split_once("engine: \"")?.1.split_once('"')?.0.into())).collect();
    ensure!(!names.is_empty(), "{REGISTRY} has no field `engine: \"name\"`");
    for name in &names {
        let is_snake_case = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        ensure!(
            is_snake_case && name != ALL_ENGINE,
            "{REGISTRY}: engine must be a snake_case name other than {ALL_ENGINE:?}, but is {name:?}"
        );
    }
    Ok(names)
}

/// Leaves an up-to-date program untouched, so that Cargo does not relink it.
pub fn generate_programs() -> Result<()> {
    let template = fs::read(TEMPLATE)?;
    let paths: Vec<PathBuf> =
        list_engines()?.iter().map(|name| Path::new(PROGRAM_DIRECTORY).join(name).with_extension("rs")).collect();
    fs::create_dir_all(PROGRAM_DIRECTORY)?;
    for entry in fs::read_dir(PROGRAM_DIRECTORY)? {
        let path = entry?.path();
        if !paths.contains(&path) {
            fs::remove_file(path)?;
        }
    }
    for path in paths {
        if !fs::read(&path).is_ok_and(|program| program == template) {
            fs::write(path, &template)?;
        }
    }
    Ok(())
}

#[test]
fn engine_names_are_unique_and_exclude_comments() {
    let source = r#"
        Entry { engine: "b_2", demo: &A },
        // Entry { engine: "removed", demo: &B },
        Entry {
            engine: "a",
            demo: &C,
        },
        Entry { engine: "b_2", demo: &D },"#;
    assert_eq!(parse_engine_names(source).unwrap(), BTreeSet::from(["a", "b_2"].map(String::from)));
}

#[test]
fn invalid_engine_names_are_rejected() {
    for name in ["", "all", "two-words", "Upper", "2d"] {
        let error = parse_engine_names(&format!("Entry {{ engine: {name:?}, demo: &A }}")).unwrap_err();
        assert!(error.to_string().ends_with(&format!("but is {name:?}")), "{error}");
    }
}
