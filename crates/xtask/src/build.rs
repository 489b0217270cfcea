//! Compiles the WebAssembly modules into `www/generated/`, then bundles `dist/`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use wasm_bindgen_cli_support::Bindgen;

use crate::engines::{ALL_ENGINE, list_engines};
use crate::process::Run;
use crate::toolchain::{TARGET, find_wasm_cargo};
use crate::traps::DebugFormatting;
use crate::{allocation, function_order, node, traps};

const GENERATED: &str = "www/generated";
const ENGINE_DIRECTORY: &str = "www/generated/engines";
const OPTIMIZER: &str = "www/build/optimize-modules.ts";
/// Separate from the native build, which may use another compiler.
const TARGET_DIRECTORY: &str = "target/wasm";

#[derive(Args, Default)]
pub struct Options {
    /// Optimize little, to build fast
    #[arg(long)]
    quick: bool,
    /// Recompile only these modules, and any that were never built
    modules: Vec<Module>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Module {
    // The two largest are adjacent, so that different cores process them.
    Table,
    Numbers,
    Engine,
}

/// One WebAssembly file.
struct Output {
    /// The file stem of Cargo's output.
    file: String,
    /// The Cargo arguments that select it.
    selection: [String; 2],
    directory: PathBuf,
}

impl Module {
    fn name(self) -> &'static str {
        match self {
            Self::Numbers => "numbers",
            Self::Engine => "engine",
            Self::Table => "table",
        }
    }

    fn list_outputs(self, options: &Options) -> Result<Vec<Output>> {
        let library = |package: &str| Output {
            file: package.replace('-', "_"),
            selection: [format!("--package={package}"), "--lib".into()],
            directory: GENERATED.into(),
        };
        let engine = |name: String| Output {
            selection: ["--package=bayescope-engine-wasm".into(), format!("--bin={name}")],
            directory: Path::new(ENGINE_DIRECTORY).join(&name),
            file: name,
        };
        Ok(match self {
            Self::Numbers => vec![library("bayescope-wasm")],
            Self::Table => vec![library("bayescope-table-wasm")],
            Self::Engine if options.quick => vec![engine(ALL_ENGINE.into())],
            Self::Engine => list_engines()?.into_iter().map(engine).collect(),
        })
    }
}

impl Options {
    pub fn quick() -> Self {
        Self { quick: true, modules: Vec::new() }
    }

    fn profile(&self) -> &'static str {
        if self.quick { "quick" } else { "release" }
    }

    fn selects(&self, module: Module) -> bool {
        let built = if module == Module::Engine {
            ENGINE_DIRECTORY.into()
        } else {
            format!("{GENERATED}/{}.js", module.name())
        };
        self.modules.is_empty() || self.modules.contains(&module) || !Path::new(&built).exists()
    }
}

pub fn build(options: &Options) -> Result<()> {
    let mut outputs = Vec::new();
    for &module in Module::value_variants().iter().filter(|&&module| options.selects(module)) {
        outputs.extend(module.list_outputs(options)?.into_iter().map(|output| (module, output)));
    }
    compile_modules(outputs.iter().flat_map(|(_, output)| &output.selection), options)?;
    // More jobs than cores would evict each other from the processor's caches.
    let core_count = thread::available_parallelism()?.get();
    let run_job = |index| process_outputs(outputs.iter().skip(index).step_by(core_count), options);
    thread::scope(|scope| {
        let threads: Vec<_> = (0..core_count).map(|index| scope.spawn(move || run_job(index))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("wasm-bindgen panicked"))
    })?;
    if options.selects(Module::Engine) {
        publish_engine_bindings(&Module::Engine.list_outputs(options)?)?;
    }
    node::create_tool_command("tsx")?.arg("www/build/bundle.ts").args(options.quick.then_some("--quick")).run()
}

fn list_file_stems(directory: &str) -> Result<Vec<String>> {
    let stem = |path: PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into();
    fs::read_dir(directory)?.map(|entry| Ok(stem(entry?.path()))).collect()
}

/// Removes the engines of another profile, and copies the JavaScript and types that the remaining ones share.
fn publish_engine_bindings(engines: &[Output]) -> Result<()> {
    for stale in
        list_file_stems(ENGINE_DIRECTORY)?.iter().filter(|&name| engines.iter().all(|engine| engine.file != *name))
    {
        fs::remove_dir_all(Path::new(ENGINE_DIRECTORY).join(stale))?;
    }
    let scripts =
        engines.iter().map(|engine| fs::read(engine.directory.join("engine.js"))).collect::<Result<Vec<_>, _>>()?;
    ensure!(scripts.iter().all(|script| *script == scripts[0]), "the engines need different JavaScript");
    for file in ["engine.js", "engine.d.ts"] {
        fs::copy(engines[0].directory.join(file), Path::new(GENERATED).join(file))?;
    }
    Ok(())
}

fn compile_modules<'a>(selection: impl Iterator<Item = &'a String>, options: &Options) -> Result<()> {
    let mut cargo = find_wasm_cargo()?;
    cargo.args(["build", "--target", TARGET, "--target-dir", TARGET_DIRECTORY, "--profile", options.profile()]);
    let mut arguments: Vec<_> = selection.collect();
    arguments.sort();
    arguments.dedup();
    cargo.args(arguments);
    // Flags meant for native code would replace those of .cargo/config.toml, and so turn SIMD off.
    cargo.env_remove("RUSTFLAGS");
    if !options.quick
        && let Some(home) = env::home_dir()
    {
        // Panic locations would otherwise publish the name of the builder's account.
        let flag = format!("--remap-path-prefix={}=~", home.display());
        cargo.arg("--config").arg(format!("target.{TARGET}.rustflags=[{flag:?}]"));
    }
    cargo.run()
}

/// Generates the modules' JavaScript and types, and optimizes them. It skips those whose fingerprint is unchanged.
fn process_outputs<'a>(outputs: impl Iterator<Item = &'a (Module, Output)>, options: &Options) -> Result<()> {
    let (mut wasm_paths, mut stamps) = (Vec::new(), Vec::new());
    for (module, Output { file, directory, .. }) in outputs {
        let compiled =
            Path::new(TARGET_DIRECTORY).join(TARGET).join(options.profile()).join(file).with_extension("wasm");
        let fingerprint = compute_fingerprint(&compiled)?;
        let [stamp, wasm] = [".stamp", "_bg.wasm"].map(|suffix| directory.join(format!("{}{suffix}", module.name())));
        if wasm.exists() && fs::read_to_string(&stamp).is_ok_and(|stamped| stamped == fingerprint) {
            continue;
        }
        fs::create_dir_all(directory)?;
        fs::write(&stamp, "unfinished")?;
        generate_bindings(*module, &compiled, directory, options)?;
        wasm_paths.push(wasm);
        stamps.push((stamp, fingerprint));
    }
    if !options.quick && !wasm_paths.is_empty() {
        node::create_tool_command("tsx")?.arg(OPTIMIZER).args(&wasm_paths).run()?;
        wasm_paths.iter().try_for_each(|path| function_order::sort_by_similarity(path))?;
    }
    Ok(stamps.into_iter().try_for_each(|(stamp, fingerprint)| fs::write(stamp, fingerprint))?)
}

/// A hash of Cargo's output, and of the code that processes it.
fn compute_fingerprint(compiled: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    let sources = [
        include_str!("build.rs"),
        include_str!("traps.rs"),
        include_str!("allocation.rs"),
        include_str!("function_order.rs"),
    ];
    (fs::read(compiled)?, fs::read(OPTIMIZER)?, sources).hash(&mut hasher);
    Ok(hasher.finish().to_string())
}

fn generate_bindings(module: Module, compiled: &Path, directory: &Path, options: &Options) -> Result<()> {
    let mut output = Bindgen::new()
        .input_path(compiled)
        .out_name(module.name())
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate_output()?;
    if !options.quick {
        let debug_formatting =
            if module == Module::Engine { DebugFormatting::OnlyInPanics } else { DebugFormatting::Anywhere };
        traps::replace_panics(output.wasm_mut(), debug_formatting);
    }
    allocation::export_out_of_memory_flag(output.wasm_mut())?;
    output.emit(directory)
}
