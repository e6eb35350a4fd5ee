//! Links shaderc statically where the system's shared library is broken.
//!
//! Debian 12's `libshaderc.so` leaves glslang's symbols undefined. Trying to link it is more
//! reliable than recognising the distribution.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// In link order.
const STATIC_SHADERC: &str = "shaderc_combined glslang MachineIndependent OSDependent OGLCompiler \
    GenericCodeGen SPIRV SPIRV-Tools-opt SPIRV-Tools stdc++ m";

/// With either of these set, shaderc-sys links the library that the user chose.
const OVERRIDES: [&str; 2] = ["SHADERC_LIB_DIR", "VULKAN_SDK"];

const PROBE: &str = "void *shaderc_compiler_initialize(void);
int main(void) { return !shaderc_compiler_initialize(); }
";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    for variable in OVERRIDES {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let overridden = OVERRIDES.iter().any(|name| env::var_os(name).is_some());
    if !overridden && !links("shaderc") && links(STATIC_SHADERC) {
        for library in STATIC_SHADERC.split_whitespace() {
            println!("cargo::rustc-link-lib={library}");
        }
    }
}

/// Whether a program that calls shaderc links against `libraries`.
fn links(libraries: &str) -> bool {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("probe.c"), PROBE).expect("OUT_DIR is writable");
    Command::new(env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into()))
        .current_dir(folder)
        .args(["probe.c", "-o", "probe"])
        .args(libraries.split_whitespace().map(|name| format!("-l{name}")))
        .output()
        .is_ok_and(|output| output.status.success())
}
