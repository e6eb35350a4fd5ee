//! Running the program on `tests/data/troubled_loader.rs`, a stand-in for the Vulkan loader.

use std::env;
use std::process::Command;
use std::sync::LazyLock;

use super::{Outcome, Sandbox};

/// With this variable set, every window runs on the stand-in, which calls the device a discrete GPU.
/// The program then takes the paths that it takes on real hardware.
pub const AS_GPU: &str = "VKMARBLE_TEST_GPU";

const FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/troubled-loader");

/// The path of the real loader, once the stand-in is built.
static REAL_LOADER: LazyLock<String> = LazyLock::new(|| {
    std::fs::create_dir_all(FOLDER).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/troubled_loader.rs");
    let output = format!("{FOLDER}/libvulkan.so.1");
    Outcome::of(Command::new("rustc").args([
        "--edition=2024",
        "--crate-type=cdylib",
        source,
        "-o",
        &output,
    ]))
    .succeeded();
    let libraries = Outcome::of(Command::new("/sbin/ldconfig").arg("-p")).stdout;
    let line = libraries
        .lines()
        .find(|line| line.contains("libvulkan.so.1"))
        .unwrap();
    line.rsplit(' ').next().unwrap().to_owned()
});

/// The program, with the stand-in between it and Vulkan.
pub fn troubled(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.command(arguments);
    use_stand_in(&mut command);
    command
}

/// Prepares a command that opens a window.
pub fn follow_as_gpu(command: &mut Command) -> &mut Command {
    if env::var_os(AS_GPU).is_some() {
        use_stand_in(command);
    }
    command
}

fn use_stand_in(command: &mut Command) {
    command.env("REAL_VULKAN_LOADER", &*REAL_LOADER);
    command.env(
        "LD_LIBRARY_PATH",
        format!(
            "{FOLDER}:{}",
            env::var("LD_LIBRARY_PATH").unwrap_or_default()
        ),
    );
}
