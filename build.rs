//! Compiles the shaders under `shaders/`, and embeds that folder along with their SPIR-V.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use vkmarble_glsl::{Compiler, Files, Stage};

const SHADERS: &str = "shaders";

struct Checkout;

impl Files for Checkout {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn library(&self, name: &str) -> PathBuf {
        Path::new(SHADERS).join("lib").join(name)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={SHADERS}");
    match embed() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn embed() -> Result<(), Box<dyn Error>> {
    let mut compiler = Compiler::new(&[]);
    let (mut files, mut prebuilt) = (String::new(), String::new());
    let mut names = names_under("")?;
    names.sort();
    for name in names {
        let path = format!("{SHADERS}/{name}");
        let absolute = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
        writeln!(files, "({name:?}, include_bytes!({absolute})),")?;
        if let Some(stage) = Stage::of(path.as_ref()) {
            writeln!(
                prebuilt,
                "{},",
                compiler.prebuild(path.as_ref(), stage, &Checkout)?
            )?;
        }
    }
    let code = format!(
        "pub static FILES: &[(&str, &[u8])] = &[\n{files}];\n\
         pub static PREBUILT: &[vkmarble_glsl::Prebuilt] = &[\n{prebuilt}];\n"
    );
    let out_dir = env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?;
    Ok(fs::write(Path::new(&out_dir).join("embedded.rs"), code)?)
}

/// The files under `folder`, which is empty or ends in `/`, relative to `shaders/`.
fn names_under(folder: &str) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(Path::new(SHADERS).join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_hidden_or_backup(&name) {
            continue;
        } else if entry.path().is_dir() {
            names.extend(names_under(&format!("{folder}{name}/"))?);
        } else {
            names.push(format!("{folder}{name}"));
        }
    }
    Ok(names)
}

fn is_hidden_or_backup(name: &str) -> bool {
    let endings = ["~", ".bak", ".orig", ".swp", ".tmp"];
    name.starts_with(['.', '#']) || endings.iter().any(|ending| name.ends_with(ending))
}
