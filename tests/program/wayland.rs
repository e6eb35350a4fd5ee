//! The window on a Wayland compositor, which stops asking for frames of a hidden window.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::support::*;

/// Sway, with no screen.
struct Compositor {
    _server: Running,
    folder: PathBuf,
}

impl Compositor {
    fn new(sandbox: &Sandbox) -> Self {
        let folder = sandbox.path("runtime");
        sandbox.write("runtime/config", "xwayland disable\nswaybg_command -\ndefault_border none\noutput * resolution 400x240\n");
        let mut sway = Command::new("sway");
        sway.args(["--config", "config"])
            .current_dir(&folder)
            .env_clear();
        sway.env("XDG_RUNTIME_DIR", &folder)
            .env("SWAYSOCK", folder.join("control"));
        sway.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman")]);
        if fs::metadata(&folder).unwrap().uid() == 0 {
            // Sway runs only as an ordinary user.

            fs::set_permissions(sandbox.path(""), fs::Permissions::from_mode(0o755)).unwrap();
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
            sway.uid(NOBODY).gid(NOBODY);
        }
        let server = Running::start(&mut sway);
        let is_up = until(|| folder.join("control").exists().then_some(()));
        assert!(is_up.is_some(), "{}", server.stderr());
        Self {
            _server: server,
            folder,
        }
    }

    fn client<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("XDG_RUNTIME_DIR", &self.folder)
            .env("WAYLAND_DISPLAY", "wayland-1")
    }

    fn tell(&self, order: &str) {
        Outcome::of(
            Command::new("swaymsg")
                .arg("--socket")
                .arg(self.folder.join("control"))
                .arg(order),
        )
        .succeeded();
    }

    #[track_caller]
    fn turns(&self, color: [u8; 3], program: &Running) {
        let path = self.folder.join("screen.png");
        let seen = until(|| {
            Outcome::of(self.client(Command::new("grim").arg(&path))).succeeded();
            Picture::open(&path).is([390, 120], color).then_some(())
        });
        assert!(seen.is_some(), "never saw {color:?}:\n{}", program.stderr());
    }
}

#[test]
fn a_covered_window_rests_reloads_and_quits() {
    let clock = "layout(push_constant) uniform P { float time; };";
    let sandbox = Sandbox::painting(&paint(clock, "vec3(min(time, 0.0), 200, 0)"));
    let compositor = Compositor::new(&sandbox);
    let mut command = sandbox.command("s --validate");
    follow_as_gpu(&mut command);
    // Not every build of a driver has Wayland surfaces, so this takes the system's.
    let mut program = Running::start(compositor.client(command.env_remove("VK_ICD_FILENAMES")));
    compositor.turns([0, 200, 0], &program);

    compositor.tell("workspace 2");
    program.falls_asleep();
    sandbox.edit("s/paint.frag", "200", "100");
    program.hear("reloaded");
    compositor.tell("workspace 1");
    compositor.turns([0, 100, 0], &program);

    compositor.tell("workspace 2");
    program.falls_asleep();
    compositor.tell("[title=^vkmarble] kill");
    program.finish().was_valid();
}
