//! What the commands may write, and what they must leave alone.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::*;

/// The scene `s`, which reads a file of every sort. Its texture is `s/f7.png`.
fn reading_everything() -> Sandbox {
    let sandbox = Sandbox::painting(&paint("#include \"part.glsl\"", "vec3(PART)"));
    sandbox.write("s/part.glsl", "#define PART 9");
    sandbox.run("new stone").succeeded();
    sandbox.rename("stone/vkmarble", "s/vkmarble");
    image::RgbImage::new(2, 2)
        .save(sandbox.path("s/f7.png"))
        .unwrap();
    sandbox.write("s/m.obj", TRIANGLE);
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    sandbox.write("s/m.bin", corners.concat());
    sandbox.write(
        "s/m.gltf",
        r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "m.bin", "byteLength": 36}]}"#,
    );
    let more =
        "[image.photo]\nfile = 'f7.png'\n[mesh.a]\nfile = 'm.obj'\n[mesh.b]\nfile = 'm.gltf'\n";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{more}"));
    sandbox
}

/// Any work then ends in status 1, with a message about the driver.
fn without_driver(sandbox: &Sandbox, arguments: &str) -> Outcome {
    Outcome::of(
        sandbox
            .command(arguments)
            .env("VK_ICD_FILENAMES", "none.json"),
    )
}

#[track_caller]
fn refuses_at_once(sandbox: &Sandbox, arguments: &str, words: &str) {
    without_driver(sandbox, arguments).failed(2, words);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_work() {
    let sandbox = Sandbox::new();
    for file in [
        "plain",
        "d0/kept",
        "d1/kept",
        "folder.png/kept",
        "maps/orm.png/kept",
    ] {
        sandbox.write(file, "");
    }
    symlink("gone/a.png", sandbox.path("link.png")).unwrap();
    let before = sandbox.names();
    let missing = "there is no folder gone";
    for (arguments, words) in [
        ("render -o gone/a.png", missing),
        ("render -o link.png", missing),
        ("render --frames 9 -o gone/%d.png", missing),
        ("render --frames 9 -o gone/a.gif", missing),
        ("render --frames 4294967295 -o d%d/a.png", "no folder d2"),
        ("render -o folder.png", "is not a plain file"),
        ("render -o plain/a.png", "there is no folder"),
        ("export planet level -o gone/a.exr", missing),
        ("export marble body -o gone/a.obj", missing),
        ("export oak -o gone/a.glb", missing),
        ("export oak --maps plain/new/maps", "there is no folder"),
        ("export oak --maps maps --tile", "is not a plain file"),
        ("profile --csv gone/a.csv", missing),
        ("profile --trace gone/a.json", missing),
        ("profile --heat gone/a.png", missing),
        ("bake -o gone/a.raw", missing),
    ] {
        without_driver(&sandbox, arguments).failed(1, words);
    }
    assert_eq!(sandbox.names(), before);

    sandbox.validate("export oak --maps new/maps --tile --size 16");
    assert!(sandbox.path("new/maps/orm.png").is_file());
}

#[test]
fn no_output_is_a_file_that_the_scene_reads_by_any_name() {
    let sandbox = reading_everything();
    let inputs = [
        "scene.toml",
        "paint.frag",
        "part.glsl",
        "vkmarble/color.glsl",
        "f7.png",
        "m.obj",
        "m.gltf",
        "m.bin",
    ];
    let writers = [
        ("render s -o", "png"),
        ("export s photo -o", "exr"),
        ("export s a -o", "glb"),
        ("profile s --csv", "csv"),
        ("profile --against s --trace", "json"),
    ];
    for (number, input) in inputs.iter().enumerate() {
        let input = format!("s/{input}");
        let before = sandbox.read(&input);
        for (command, extension) in writers {
            let [soft, hard] = ["soft", "hard"].map(|link| format!("{link}{number}.{extension}"));
            symlink(&input, sandbox.path(&soft)).unwrap();
            fs::hard_link(sandbox.path(&input), sandbox.path(&hard)).unwrap();
            for name in [soft, hard] {
                refuses_at_once(&sandbox, &format!("{command} {name}"), "the scene reads");
            }
        }
        assert_eq!(sandbox.read(&input), before);
    }
    sandbox.write("toy.frag", flat(RED));
    sandbox.write("other.obj", TRIANGLE);
    symlink("s", sandbox.path("alias")).unwrap();
    for arguments in [
        "profile s --csv s/scene.toml",
        "profile toy.frag --csv toy.frag",
        "render s -o stone/../alias/./f7.png",
        "render s --watch -o s/f7.png",
        "export s photo -o s/f7.png",
        "export marble body --mesh other.obj -o other.obj",
    ] {
        refuses_at_once(&sandbox, arguments, "the scene reads");
    }
    sandbox.edit("s/scene.toml", "mesh = \"canvas\"", "mesh = 'a'");
    refuses_at_once(
        &sandbox,
        "export s a --mesh other.obj -o s/m.obj",
        "the scene reads",
    );
}

#[test]
fn no_frame_is_an_input_however_long_the_range() {
    let sandbox = reading_everything();
    fs::hard_link(sandbox.path("s/f7.png"), sandbox.path("g4000000000.png")).unwrap();
    symlink("s", sandbox.path("d012")).unwrap();
    for pattern in ["s/f%d.png", "g%04d.png", "d%03d/f7.png"] {
        let arguments = format!("render s --frames 0..4294967295 -o {pattern}");
        refuses_at_once(&sandbox, &arguments, "the scene reads");
    }
    for _ in 0..2 {
        sandbox.validate("render s --size 4x4 --frames 5..7 -o s/f%d.png");
    }
    sandbox.validate("render s --size 4x4 --frames 7..8 -o s/f%02d.png");
    assert_eq!(Picture::open(sandbox.path("s/f7.png")).size(), [2, 2]);
}

#[test]
fn no_two_outputs_are_one_file_and_each_has_its_extension() {
    let sandbox = Sandbox::new();
    symlink("a.csv", sandbox.path("a.json")).unwrap();
    symlink("f1.png", sandbox.path("f2.png")).unwrap();
    for (arguments, words) in [
        ("profile --csv a.csv --trace a.json", "also writes"),
        ("profile --csv b.csv --trace ./b.csv", "also writes"),
        ("render --frames 3 -o f%d.png", "also writes"),
        ("profile --csv a --trace a", "extension .csv"),
        ("profile --trace a.txt", "extension .json"),
    ] {
        refuses_at_once(&sandbox, arguments, words);
    }
    assert_eq!(sandbox.names(), ["a.json", "f2.png"]);
}

#[test]
fn a_watch_stops_writing_while_the_scene_reads_its_output() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut watch = Running::start(&mut sandbox.command("render s --watch --size 4x4 -o out.png"));
    let turns = |color| {
        let picture = || image::open(sandbox.path("out.png")).ok();
        until(|| picture().filter(|picture| Picture(picture.to_rgba8()).is([0, 0], color)))
            .unwrap();
    };
    turns(RED);
    sandbox.write("s/green.frag", flat(GREEN));
    let green = SCREEN_SCENE.replace("paint", "green");
    sandbox.write(
        "s/scene.toml",
        format!("{green}[image.last]\nfile = '../out.png'"),
    );
    watch.hear("the scene reads");
    turns(RED);
    sandbox.write("s/scene.toml", green);
    turns(GREEN);
}

#[test]
fn a_mesh_that_a_shader_displaces_is_not_passed_off_as_its_shape() {
    let sandbox = Sandbox::new();
    refuses_at_once(
        &sandbox,
        "export planet land -o land.glb",
        "`terrain -o terrain.exr`",
    );
    assert!(sandbox.names().is_empty());
    let wobbled = sandbox
        .validate("export wobble body -o a.glb")
        .said("wobble.vert");
    assert!(wobbled.stdout.contains("undisplaced"));
    sandbox.run("new s").succeeded();
    sandbox.edit("s/scene.toml", "torus = {", "grid = {}\n# {");
    for what in ["s body", "planet conifer"] {
        let outcome = sandbox.validate(&format!("export {what} -o a.glb"));
        assert!(!(outcome.stdout + &outcome.stderr).contains("displace"));
    }
}

#[test]
fn new_fills_a_fresh_repository_and_removes_only_its_own_files_if_it_fails() {
    let sandbox = Sandbox::new();
    let theirs = [".git/HEAD", ".gitignore", "LICENSE", "README.md"];
    theirs
        .iter()
        .for_each(|name| sandbox.write(name, "precious"));
    let before = sandbox.names();
    for folder in [".", ".git/deep/er"] {
        let script = format!("trap '' XFSZ; ulimit -f 5; vkmarble new {folder}");
        Outcome::of(&mut sandbox.shell(&script)).failed(1, "cannot write");
    }
    assert_eq!(sandbox.names(), before);
    assert!(!sandbox.path(".git/deep").exists());

    sandbox.run("new .").succeeded();
    sandbox.run("check .").succeeded();
    sandbox.run("new .").failed(1, "has files in it");
    assert!(theirs.iter().all(|name| sandbox.text(name) == "precious"));
}
