//! An X server with a window manager, and the program's window on it.

use std::io::{BufRead, BufReader};
use std::process::Command;

use image::RgbaImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use super::{Outcome, Picture, Running, follow_as_gpu, until};

pub struct Desktop {
    pub connection: RustConnection,
    pub display: String,
    _window_manager: Running,
    _server: Running,
}

impl Desktop {
    pub fn new() -> Self {
        // The server picks a free number and prints it. With -terminate it cleans up after itself.
        // With -r a key does not repeat, however late a busy machine releases it.
        let options = "-displayfd 1 -screen 0 1400x1000x24 -nolisten tcp -terminate -r";
        let mut server = Running::start(Command::new("Xvfb").args(options.split(' ')));
        let number = BufReader::new(server.child.stdout.as_mut().unwrap())
            .lines()
            .next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());
        let (connection, _) = RustConnection::connect(Some(&display)).unwrap();
        let mut openbox = Command::new("openbox");
        openbox.args(["--sm-disable", "--startup", "sh -c 'echo ready >&2'"]);
        openbox.args([
            "--config-file",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/openbox.xml"),
        ]);
        let mut window_manager = Running::start(openbox.env("DISPLAY", &display));
        window_manager.hear("ready");
        Self {
            connection,
            display,
            _window_manager: window_manager,
            _server: server,
        }
    }

    /// Starts `command`, and waits for its window.
    #[track_caller]
    pub fn open(self, command: &mut Command) -> Window {
        let program = Running::start(follow_as_gpu(command).env("DISPLAY", &self.display));
        let root = self.connection.setup().roots[0].root;
        let id = until(|| {
            let id = bytemuck::try_pod_read_unaligned(&self.property(root, "_NET_ACTIVE_WINDOW"));
            id.ok().filter(|&id| id != 0)
        });
        let id = id.unwrap_or_else(|| panic!("no window opened:\n{}", program.stderr()));
        Window {
            program,
            id,
            desktop: self,
        }
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.connection
            .intern_atom(false, name.as_bytes())
            .unwrap()
            .reply()
            .unwrap()
            .atom
    }

    fn property(&self, window: u32, name: &str) -> Vec<u8> {
        let asked =
            self.connection
                .get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 1024);
        asked
            .unwrap()
            .reply()
            .map(|reply| reply.value)
            .unwrap_or_default()
    }
}

pub struct Window {
    pub program: Running,
    pub id: u32,
    pub desktop: Desktop,
}

impl Window {
    /// Opens the program's window under the validation layer, on a desktop of its own.
    #[track_caller]
    pub fn open(sandbox: &super::Sandbox, arguments: &str) -> Self {
        Desktop::new().open(sandbox.command(arguments).arg("--validate"))
    }

    /// Runs xdotool, with `WINDOW` standing for this window.
    #[track_caller]
    pub fn xdotool(&self, script: &str) {
        let mut command = Command::new("xdotool");
        command.args(
            script
                .replace("WINDOW", &self.id.to_string())
                .split_whitespace(),
        );
        Outcome::of(command.env("DISPLAY", &self.desktop.display)).succeeded();
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    pub fn point(&self, [x, y]: [u32; 2]) {
        self.xdotool(&format!("mousemove --window WINDOW {x} {y}"));
    }

    pub fn click(&self, at: [u32; 2]) {
        self.point(at);
        self.xdotool("click 1");
    }

    pub fn drag(&self, from: [u32; 2], to: [u32; 2]) {
        self.point(from);
        self.xdotool("mousedown 1");
        // As a hand does, it lets the window answer before it moves on.
        self.program.falls_asleep();
        self.point(to);
        self.program.falls_asleep();
        self.xdotool("mouseup 1");
    }

    pub fn title(&self) -> String {
        String::from_utf8(self.desktop.property(self.id, "_NET_WM_NAME")).unwrap()
    }

    /// What the window shows now. `None` while it is off the screen or changing its size.
    pub fn look(&self) -> Option<Picture> {
        let connection = &self.desktop.connection;
        let area = connection.get_geometry(self.id).ok()?.reply().ok()?;
        self.look_at([0, 0], [area.width, area.height])
    }

    /// The same for a part of the window.
    pub fn look_at(&self, [x, y]: [i16; 2], [width, height]: [u16; 2]) -> Option<Picture> {
        let asked = self.desktop.connection.get_image(
            ImageFormat::Z_PIXMAP,
            self.id,
            x,
            y,
            width,
            height,
            u32::MAX,
        );
        let mut bytes = asked.ok()?.reply().ok()?.data;
        for pixel in bytes.as_chunks_mut::<4>().0 {
            *pixel = [pixel[2], pixel[1], pixel[0], u8::MAX];
        }
        RgbaImage::from_raw(width.into(), height.into(), bytes).map(Picture)
    }

    /// Waits for a picture that passes `test`.
    #[track_caller]
    pub fn sees(&self, what: &str, test: impl Fn(&Picture) -> bool) -> Picture {
        until(|| self.look().filter(&test)).unwrap_or_else(|| {
            let path = format!(
                "{}/{}.png",
                env!("CARGO_TARGET_TMPDIR"),
                self.program.child.id()
            );
            let _ = self.look().map(|picture| picture.0.save(&path));
            panic!("never saw {what}, but {path}:\n{}", self.program.account())
        })
    }

    #[track_caller]
    pub fn shows(&self, picture: &Picture) {
        self.sees("the rendered picture", |seen| seen == picture);
    }

    /// Waits for `color` at the top right, where the overlay is not.
    #[track_caller]
    pub fn turns(&self, color: [u8; 3]) -> Picture {
        self.sees(&format!("{color:?}"), |seen| {
            seen.is([seen.size()[0] - 1, 0], color)
        })
    }

    /// Waits until the program has nothing more to draw, and gives the picture.
    pub fn settled(&self) -> Picture {
        self.program.falls_asleep();
        self.sees("anything", |_| true)
    }

    /// Presses Escape. The program must end well, with nothing said by the validation layer.
    #[track_caller]
    pub fn quit(mut self) -> Outcome {
        self.press("Escape");
        self.program.finish().was_valid()
    }
}
