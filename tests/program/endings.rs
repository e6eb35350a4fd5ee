//! Limits, and the ways that a write can be cut short. None may cost an old file or leave a stray one.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::support::*;

const WRITERS: [&str; 6] = [
    "bake --size 64 -o old.raw",
    "render --size 200x200 -o old.png",
    "export marble noise -o old.raw",
    "export marble body -o old.glb",
    "profile --size 8x8 --frames 200 --json --trace old.json",
    "new fresh",
];

fn with_old_files(sandbox: Sandbox, test: impl FnOnce(&Sandbox)) {
    let files = ["old.glb", "old.json", "old.png", "old.raw"];
    files
        .iter()
        .for_each(|name| sandbox.write(name, "precious"));
    let names = sandbox.names();
    test(&sandbox);
    assert_eq!(sandbox.names(), names);
    assert!(files.iter().all(|name| sandbox.text(name) == "precious"));
}

#[test]
fn a_size_past_its_limit_is_refused_within_little_memory_and_time() {
    let sandbox = Sandbox::painting(&flat([0; 3]));
    let scene = |name: &str, lines: &str| {
        sandbox.write(
            &format!("s/{name}.toml"),
            format!("{lines}\n{SCREEN_SCENE}"),
        )
    };
    scene("volume", "image.a = { size = 16384, perlin = {} }");
    scene(
        "octaves",
        "image.a = { size = 8, perlin.octaves = 1000000 }",
    );
    scene(
        "torus",
        "mesh.a.torus = { latitudes = 100000, longitudes = 100000 }",
    );
    scene("long", &"# Padding.\n".repeat(200_000));
    scene("model", "mesh.a.file = 'huge.stl'");
    fs::File::create(sandbox.path("s/huge.stl"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    let doubling: String = (0..40)
        .map(|n| format!("#define M{} M{n} + M{n}\n", n + 1))
        .collect();
    sandbox.write("macros.frag", paint(&doubling, "vec3(M40)"));
    sandbox.write(
        "nested.frag",
        paint(
            "",
            &format!("{}vec3(0){}", "(".repeat(100_000), ")".repeat(100_000)),
        ),
    );
    sandbox.write(
        "long.frag",
        paint(&"// Padding.\n".repeat(300_000), "vec3(0)"),
    );

    with_old_files(sandbox, |sandbox| {
        for (arguments, status, words) in [
            ("bake --size 2000 -o old.raw", 2, "voxels"),
            ("bake --octaves 33 -o old.raw", 2, "32"),
            ("render --size 16384x16384 -o old.png", 2, "at most"),
            ("render s/volume.toml -o old.png", 1, "at most"),
            ("render s/octaves.toml -o old.png", 1, "32"),
            ("render s/torus.toml -o old.png", 1, "limit"),
            ("render s/long.toml -o old.png", 1, "limit"),
            ("render s/model.toml -o old.png", 1, "limit"),
            ("render macros.frag -o old.png", 1, "macros.frag:"),
            ("render nested.frag -o old.png", 1, "nested.frag:"),
            ("render long.frag -o old.png", 1, "exceed"),
        ] {
            let script = format!("ulimit -v 1000000; ulimit -t 10; vkmarble {arguments}");
            Outcome::of(&mut sandbox.shell(&script)).failed(status, words);
        }
    });
}

#[test]
fn a_full_disk_ends_in_a_message() {
    with_old_files(Sandbox::new(), |sandbox| {
        for arguments in WRITERS {
            // No file may pass 1 KiB. The driver's cache would be one.
            let mut command =
                sandbox.shell(&format!("trap '' XFSZ; ulimit -f 2; vkmarble {arguments}"));
            // So is a newer lavapipe's memory, so this takes the system's driver.
            command
                .env("MESA_SHADER_CACHE_DISABLE", "true")
                .env_remove("VK_ICD_FILENAMES");
            Outcome::of(&mut command).failed(1, "cannot write");
        }
        Outcome::of(&mut sandbox.shell("vkmarble check > /dev/full")).failed(1, "No space left");
    });
}

#[test]
fn a_read_only_folder_ends_in_a_message() {
    with_old_files(Sandbox::installed(), |sandbox| {
        let set_mode =
            |mode| fs::set_permissions(sandbox.path(""), fs::Permissions::from_mode(mode)).unwrap();
        set_mode(0o555);
        for arguments in WRITERS {
            let mut command = sandbox.command(arguments);
            if fs::metadata(sandbox.path("")).unwrap().uid() == 0 {
                // That user may not be able to reach a driver that the environment names.
                command.uid(NOBODY).env_clear();
            }
            Outcome::of(&mut command).failed(1, "Permission denied");
        }
        set_mode(0o755);
    });
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for arguments in [
        "check",
        "devices",
        "completions bash",
        "profile --size 8x8 --frames 2 --json",
        "render --size 8x8 --frames 99999 -o %d.png",
    ] {
        let (sandbox, (reader, writer)) = (Sandbox::new(), std::io::pipe().unwrap());
        drop(reader);
        let outcome = Outcome::of(sandbox.command(arguments).stdout(writer));
        assert!(
            matches!(outcome.status.code(), Some(0 | 1)) && !outcome.stderr.contains("pipe"),
            "{arguments}: {outcome:?}"
        );
    }
}

#[test]
fn an_interrupt_during_a_write_removes_the_unfinished_file() {
    with_old_files(Sandbox::new(), |sandbox| {
        for signal in [SIGINT, SIGTERM] {
            let mut program = Running::start(
                &mut sandbox.command("bake --size 1024 --scale 3.3 --octaves 32 -o old.raw"),
            );
            until(|| {
                sandbox
                    .names()
                    .into_iter()
                    .find(|name| name.starts_with('.'))
            })
            .unwrap();
            let kill = format!("kill -{signal} {}", program.child.id());
            Outcome::of(Command::new("sh").args(["-c", &kill])).succeeded();
            assert_eq!(program.finish().status.signal(), Some(signal));
        }
    });
}

#[test]
fn a_spell_of_suspension_is_not_taken_for_an_endless_shader() {
    let sandbox = Sandbox::new();
    let mut program =
        Running::start(&mut sandbox.command("render --frames 12 --timeout 3 -o %d.png"));
    until(|| sandbox.path("0.png").exists().then_some(())).unwrap();
    let suspend = format!(
        "kill -STOP {0}; sleep 3.5; kill -CONT {0}",
        program.child.id()
    );
    Outcome::of(Command::new("sh").args(["-c", &suspend])).succeeded();
    program.finish().succeeded();
}
