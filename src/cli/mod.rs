//! The command line: its arguments, and a file for each command.

mod bake;
mod check;
mod devices;
mod export;
mod new;
mod options;
mod pattern;
mod profile;
mod render;
mod values;
mod window;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::export::WrongExtension;
use crate::live::Explained;
use crate::noise::VolumeError;
use crate::scene::WrongChoice;

/// A raw-Vulkan studio for procedural materials and worlds.
///
/// With no command, it opens SCENE in a window and follows every save of its files.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 100, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

const EXAMPLES: &str = "\
Examples:
  vkmarble --preset verde
  vkmarble new stone && vkmarble stone
  vkmarble render --set frequency=9 --size 1920x1080 -o marble.png
  vkmarble profile stone --against marble";

#[derive(Subcommand)]
enum Command {
    /// Copy a built-in scene to a folder, for editing
    New(new::Arguments),
    /// Render to a PNG, with no window
    Render(render::Arguments),
    /// Compile and link a scene with no GPU, and list its parameters
    Check(check::Arguments),
    /// Draw frames, and report where the time went
    Profile(profile::Arguments),
    /// Bake a volume of Perlin noise to a file, with no GPU
    Bake(bake::Arguments),
    /// Write one of a scene's images, meshes or instance lists to a file
    Export(export::Arguments),
    /// List the devices and layers, and say whether each will do
    Devices,
}

/// Runs the program. The status is 0 for success, 1 for a failure, and 2 for a wrong command line.
pub fn run() -> ExitCode {
    let arguments = CommandLine::parse();
    let outcome: Result<()> = match arguments.command {
        None => arguments.window.run(),
        Some(Command::New(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Profile(command)) => command.run(),
        Some(Command::Bake(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::Devices) => devices::run(),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    // A reader that has had enough, such as `head`, needs no message.
    if error
        .downcast_ref::<io::Error>()
        .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
    {
        say!("{}", Explained(&error));
    }
    let is_command_line =
        error.is::<WrongChoice>() || error.is::<WrongExtension>() || error.is::<VolumeError>();
    ExitCode::from(if is_command_line { 2 } else { 1 })
}
