//! Builds `child/`, the only program that links shaderc, for the library to embed.

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

/// The ways in which systems ship shaderc and SPIRV-Tools, each in link order. Trying them is more
/// reliable than recognising the system. The static ones come first: they need no search at run
/// time, where macOS would miss the SDK's library.
const LINK_SETS: [&str; 4] = [
    // The Vulkan SDK and Homebrew.
    "shaderc_combined",
    // Debian 12, whose shared library leaves glslang's symbols undefined.
    "shaderc_combined glslang MachineIndependent OSDependent OGLCompiler GenericCodeGen SPIRV \
     SPIRV-Tools-opt SPIRV-Tools",
    // Ubuntu and later Debians.
    "shaderc SPIRV-Tools",
    // Fedora and Arch.
    "shaderc_shared SPIRV-Tools",
];

/// With it set, the child is only type-checked for another system, whose shaderc is not at hand.
const TYPE_CHECK: &str = "VKMARBLE_TYPE_CHECK";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=child");
    println!("cargo::rerun-if-changed=src/backend/protocol.rs");
    println!("cargo::rerun-if-env-changed={TYPE_CHECK}");
    let folders = library_folders();
    if env::var_os(TYPE_CHECK).is_some() && env::var("TARGET") != env::var("HOST") {
        let checked = rustc("", &[]).arg("--emit=metadata").status();
        return ExitCode::from(u8::from(!checked.expect("rustc runs").success()));
    }
    let mut logs = String::new();
    for libraries in LINK_SETS {
        let output = rustc(libraries, &folders).output().expect("rustc runs");
        if output.status.success() {
            return ExitCode::SUCCESS;
        }
        logs += &String::from_utf8_lossy(&output.stderr);
    }
    eprintln!("{logs}\ncannot link shaderc and SPIRV-Tools; docs/install.md names the packages");
    ExitCode::FAILURE
}

/// Besides the linker's own.
fn library_folders() -> Vec<PathBuf> {
    let variables = [
        ("SHADERC_LIB_DIR", ""),
        ("VULKAN_SDK", "lib"),
        ("HOMEBREW_PREFIX", "lib"),
    ];
    let mut folders = Vec::new();
    for (variable, below) in variables {
        println!("cargo::rerun-if-env-changed={variable}");
        folders.extend(env::var_os(variable).map(|root| PathBuf::from(root).join(below)));
    }
    folders
}

fn rustc(libraries: &str, folders: &[PathBuf]) -> Command {
    let from_cargo = |name| env::var(name).expect("cargo sets it");
    let target = from_cargo("TARGET");
    let mut rustc = Command::new(from_cargo("RUSTC"));
    rustc.args(["child/main.rs", "--edition=2024", "--target", &target]);
    rustc.args(["-Copt-level=1", "-Cpanic=abort", "-Cstrip=symbols", "-o"]);
    rustc.arg(PathBuf::from(from_cargo("OUT_DIR")).join("child.exe"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    for folder in folders {
        rustc.arg("-L").arg(folder);
    }
    let cpp_runtime = match &target {
        target if target.contains("msvc") => None,
        target if target.contains("apple") => Some("c++"),
        _ => Some("stdc++"),
    };
    for library in libraries.split_whitespace().chain(cpp_runtime) {
        rustc.args(["-l", library]);
    }
    rustc
}
