//! The command line: its arguments, and a file for each command.

mod bake;
mod check;
mod debug;
mod devices;
mod export;
mod golden;
mod inspection;
mod lines;
mod manuals;
mod new;
mod options;
mod pattern;
mod probing;
mod profile;
mod progress;
mod render;
mod values;
mod window;

use std::path::Path;
use std::process::ExitCode;
use std::{env, io};

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::export::{Clash, WrongExtension};
use crate::live::Explained;
use crate::noise::VolumeError;
use crate::scene::{WrongChoice, is_typo_of, unknown};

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
    #[command(after_help = "\
Examples:
  vkmarble new stone
  vkmarble new my-world --from planet")]
    New(new::Arguments),
    /// Render a picture or a video, with no window
    #[command(after_help = "\
Examples:
  vkmarble render --preset verde --transparent -o verde.png
  vkmarble render stone --watch -o stone.png
  vkmarble render wobble --frames 0..300 --fps 30 -o wobble.mp4
  vkmarble render --supersample 4 -o marble.exr
  vkmarble render stone --expect golden.png")]
    Render(render::Arguments),
    /// Compile and link scenes or shaders with no GPU, and list their parameters
    #[command(after_help = "\
Examples:
  vkmarble check stone
  vkmarble check toy.frag waves.vert common.glsl --json")]
    Check(check::Arguments),
    /// List the values of one pixel, line by line, or find where a NaN arises
    #[command(after_help = "\
Examples:
  vkmarble debug --pixel 400,360
  vkmarble debug toy.frag --nan --time 3
  vkmarble debug sparks --image sparks --pixel 12,0 --frame 30 --json")]
    Debug(debug::Arguments),
    /// Draw frames, and report where the time went
    #[command(after_help = "\
Examples:
  vkmarble profile --validate
  vkmarble profile stone --against marble
  vkmarble profile stone --lines --heat heat.png
  vkmarble profile stone --registers=navi21
  vkmarble profile snow --headless --json --trace trace.json")]
    Profile(profile::Arguments),
    /// Bake a volume of Perlin noise to a file, with no GPU
    #[command(after_help = "\
Examples:
  vkmarble bake -o noise.raw
  vkmarble bake --size 128x64x32 --scale 0.45 --octaves 6 -o noise.ktx2")]
    Bake(bake::Arguments),
    /// Write a view as a textured model, a material's maps, or one of a scene's images, meshes or lists
    #[command(after_help = "\
Examples:
  vkmarble export planet level --set site=40,110 -o level.r16
  vkmarble export carrara --mesh statue.obj -o statue.glb
  vkmarble export oak --maps oak --tile
  vkmarble export planet objects -o objects.csv
  vkmarble export snow terrain -o terrain.glb")]
    Export(export::Arguments),
    /// List the devices and layers, and say whether each will do
    Devices,
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  vkmarble completions bash > ~/.local/share/bash-completion/completions/vkmarble")]
    Completions(manuals::Completions),
    /// Write a man page for each command
    #[command(after_help = "\
Examples:
  vkmarble man ~/.local/share/man/man1")]
    Man(manuals::Man),
}

/// Runs the program. The status is 0 for success, 1 for a failure, and 2 for a wrong command line.
pub fn run() -> ExitCode {
    let arguments =
        CommandLine::try_parse().unwrap_or_else(|error| mistyped_command().unwrap_or(error).exit());
    // If this fails, an interrupt only leaves a temporary file behind.
    let _ = crate::output::catch_interrupts();
    let outcome: Result<()> = match arguments.command {
        None => arguments.window.run(),
        Some(Command::New(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Debug(command)) => command.run(),
        Some(Command::Profile(command)) => command.run(),
        Some(Command::Bake(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::Devices) => devices::run(),
        Some(Command::Completions(command)) => command.run(),
        Some(Command::Man(command)) => command.run(),
    };
    let status = outcome.map_or_else(|error| report(&error), |()| 0);
    if crate::gpu::is_driver_in_use() {
        // A usual exit would run the driver's destructors under its own threads, which may crash.
        let _ = io::Write::flush(&mut io::stdout());
        signal_hook::low_level::exit(status.into());
    }
    ExitCode::from(status)
}

/// Such a word is taken for a scene, and clap then blames what follows it.
fn mistyped_command() -> Option<clap::Error> {
    let word = env::args_os().nth(1)?.into_string().ok()?;
    let program = CommandLine::command();
    let mut names = program.get_subcommands().map(clap::Command::get_name);
    let meant = names.find(|name| *name != word && is_typo_of(&word, name))?;
    let message = unknown("command", &word, [meant]);
    (!Path::new(&word).exists())
        .then(|| clap::Error::raw(ErrorKind::InvalidSubcommand, message + "\n"))
}

/// Tells the user, and gives the status to end with.
fn report(error: &anyhow::Error) -> u8 {
    // A reader that has had enough, such as `head`, needs no message.
    if error
        .downcast_ref::<io::Error>()
        .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
    {
        say!("{}", Explained(error));
    }
    let is_command_line = error.is::<WrongChoice>()
        || error.is::<WrongExtension>()
        || error.is::<Clash>()
        || error.is::<VolumeError>();
    if is_command_line { 2 } else { 1 }
}
