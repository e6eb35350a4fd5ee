//! A temporary folder to run the program in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{Outcome, Picture, SCREEN_SCENE};

const WITHOUT_TIMEOUT: [&str; 7] = [
    "bake",
    "check",
    "completions",
    "devices",
    "help",
    "man",
    "new",
];

pub struct Sandbox {
    folder: TempDir,
    /// Where the window keeps what was not saved, and in `cache` its bakes.
    pub state: TempDir,
    program: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            state: TempDir::new().unwrap(),
            program: env!("CARGO_BIN_EXE_vkmarble").into(),
        }
    }

    /// With a copy of the program that has no checkout around it.
    pub fn installed() -> Self {
        let mut sandbox = Self::new();
        let copy = sandbox.path("vkmarble");
        // Copied here, the open file could leak into another test's child, and be busy for ours.
        Outcome::of(Command::new("cp").arg(&sandbox.program).arg(&copy)).succeeded();
        sandbox.program = copy;
        sandbox
    }

    /// With the scene `s`, which fills the picture with this shader, as `s/paint.frag`.
    pub fn painting(shader: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("s/scene.toml", SCREEN_SCENE);
        sandbox.write("s/paint.frag", shader);
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces a file at once, so that however slow the machine, no half of it is ever read.
    pub fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.write("saving", contents);
        self.rename("saving", name);
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Saves the file with its first `old` replaced.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.save(name, text.replacen(old, new, 1));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// The program, with no display. `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path());
        // On a busy machine, compiling a first draw can outlast the default limit.
        let first = arguments.split_whitespace().next().unwrap_or_default();
        if !WITHOUT_TIMEOUT.contains(&first) && !arguments.contains("--timeout") {
            command.arg("--timeout=60");
        }
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        self.give_own_folders(&mut command);
        command
    }

    /// A shell script, in which `vkmarble` is the program.
    pub fn shell(&self, script: &str) -> Command {
        let (mut command, folder) = (Command::new("sh"), self.program.parent().unwrap());
        command.args(["-c", script]).current_dir(self.folder.path());
        command.env(
            "PATH",
            format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()),
        );
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        self.give_own_folders(&mut command);
        command
    }

    /// The driver's cache stays shared, or each test would compile the same shaders again.
    fn give_own_folders(&self, command: &mut Command) {
        command.env("XDG_STATE_HOME", self.state.path());
        command.env("XDG_CACHE_HOME", self.state.path().join("cache"));
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    }

    /// The names in the folder, hidden ones too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Runs a command under the validation layer, which must have nothing to say.
    #[track_caller]
    pub fn validate(&self, arguments: &str) -> Outcome {
        self.run(&format!("{arguments} --validate")).was_valid()
    }

    /// Renders under the validation layer.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> Picture {
        self.validate(&format!("render -o rendered.png {arguments}"));
        Picture::open(self.path("rendered.png"))
    }
}
