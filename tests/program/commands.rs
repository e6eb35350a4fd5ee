//! The command line as a whole: refusals, exit statuses, and the smaller commands.

use crate::support::*;

#[test]
fn a_wrong_command_line_has_status_2_and_spoils_no_file() {
    let sandbox = Sandbox::new();
    let files = ["old.png", "old.raw", "old.txt"];
    files
        .iter()
        .for_each(|name| sandbox.write(name, "precious"));
    for (arguments, words) in [
        ("render -o old.png --size 0x0", "from 1 to"),
        ("render -o old.png --size 99999x99999", "from 1 to"),
        ("render -o old.png --size big", "WIDTHxHEIGHT"),
        ("rendr marble -o old.png", "did you mean `render`"),
        ("export planet level -o a.glb", "write `--view level`"),
        (
            "render -o old.png --set frequncy=3",
            "did you mean `frequency`",
        ),
        ("render -o old.png --set frequency=nan", "finite"),
        ("render -o old.png --set frequency", "NAME=VALUE"),
        ("render -o old.png --set vein_color=1,2", "takes 3"),
        ("render -o old.png --set vein_color=#12345é", "#rrggbb"),
        ("render -o old.png --set stage=9", "albedo"),
        ("render -o old.png --preset verd", "`verde`"),
        ("render -o old.png --view level", "unknown view"),
        ("render -o old.png --msaa 3", "must be 1"),
        ("render -o old.png --distance 0", "distance"),
        ("render -o old.png --rotate 1,inf,3", "finite"),
        ("render -o old.png --frames 0..3", "%04d"),
        ("render -o old.png --frames 5..5", "no frames"),
        ("render -o old.txt", ".png"),
        ("bake -o old.txt", ".ktx2 or .raw"),
        ("bake -o old.raw --size 0", "size"),
        ("bake -o old.raw --size 99999", "size"),
        ("bake -o old.raw --octaves 0", "octaves"),
        ("bake -o old.raw --scale nan", "scale"),
        ("export marble nois -o old.raw", "`noise`"),
        ("export marble noise -o old.png", ".ktx2 or .raw"),
        ("profile --frames 0", "--frames"),
    ] {
        sandbox.run(arguments).failed(2, words);
    }
    assert!(files.iter().all(|name| sandbox.text(name) == "precious"));
    assert_eq!(sandbox.names(), files);
}

#[test]
fn a_failure_has_status_1_and_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/notes.txt", "");
    for (arguments, words) in [
        ("render missing -o a.png", "missing is not a file"),
        ("render folder -o a.png", "has no scene.toml"),
        ("render folder/notes.txt -o a.png", "is not a scene"),
        (
            "render -o nowhere/a.png --size 8x8",
            "cannot write nowhere/a.png",
        ),
        (
            "render -o a.png --device 99",
            "there is no device number 99",
        ),
        (
            "render -o a.png --device abacus",
            "there is no device named `abacus`",
        ),
        ("new folder", "has files in it"),
        ("new missing/../folder", "does not name a folder"),
        ("new fresh --from marbel", "`marble`"),
    ] {
        sandbox.run(arguments).failed(1, words);
    }
}

#[test]
fn a_missing_driver_or_layer_is_named_with_what_to_install() {
    let sandbox = Sandbox::new();
    sandbox.write("old.png", "precious");
    for arguments in ["render -o old.png", "devices", "profile", ""] {
        let mut command = sandbox.command(arguments);
        Outcome::of(command.env("VK_ICD_FILENAMES", "none.json")).failed(1, "mesa-vulkan-drivers");
    }
    let without_layer =
        |arguments| Outcome::of(sandbox.command(arguments).env("VK_LAYER_PATH", "none"));
    without_layer("render -o old.png --validate").failed(1, "vulkan-validationlayers");
    assert!(
        without_layer("devices")
            .succeeded()
            .stdout
            .contains("vulkan-validationlayers")
    );
    assert_eq!(sandbox.text("old.png"), "precious");
}

#[test]
fn devices_names_one_that_render_takes() {
    let sandbox = Sandbox::new();
    let listing = sandbox.run("devices").succeeded().stdout;
    assert!(listing.contains("will do for --validate"), "{listing}");
    let line = listing
        .lines()
        .find(|line| line.contains("is the default"))
        .unwrap();
    let (index, name) = line.trim().split_once(": ").unwrap();
    for device in [index, &name.split(' ').next().unwrap().to_uppercase()] {
        sandbox.render(&format!("--size 8x8 --device {device}"));
    }
}

#[test]
fn with_no_display_the_picture_goes_to_a_name_not_yet_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("marble.png", "precious");
    assert_eq!(
        sandbox.validate("--size 64x48").said("no display").stdout,
        "marble-2.png\n"
    );
    assert_eq!(sandbox.text("marble.png"), "precious");
    assert!(Picture::open(sandbox.path("marble-2.png")) == sandbox.render("--size 64x48"));
}

#[test]
fn a_new_scene_is_the_built_in_one_and_can_be_edited() {
    let sandbox = Sandbox::installed();
    sandbox.run("new stone").succeeded();
    assert!(sandbox.render("stone --size 64x48") == sandbox.render("--size 64x48"));
    assert!(sandbox.path("stone/vkmarble/lighting.glsl").is_file());

    sandbox.edit("stone/marble.frag", "@default(4)", "@default(9)");
    assert!(
        sandbox.render("stone --size 64x48") == sandbox.render("--size 64x48 --set frequency=9")
    );
}

#[test]
fn check_lists_the_parameters_with_no_driver() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("check --preset verde");
    let listing = Outcome::of(command.env("VK_ICD_FILENAMES", "none.json"))
        .succeeded()
        .stdout;
    let line = listing
        .lines()
        .find(|line| line.starts_with("frequency"))
        .unwrap();
    assert_eq!(
        line.split_whitespace().take(4).collect::<Vec<_>>(),
        ["frequency", "float", "3", "Bands"]
    );
    assert!(listing.contains("presets: carrara, verde, nero, calacatta"));
}

#[test]
fn a_frame_depends_on_its_number_alone() {
    let clock = "layout(push_constant) uniform P { float time; };";
    let sandbox = Sandbox::painting(&paint(clock, "vec3(time * 100.0, 0, 0)"));
    let options = "render s --size 4x4 --fps 10 --time 1";
    sandbox.validate(&format!("{options} --frames 0..5 -o all%04d.png"));
    sandbox.validate(&format!("{options} --frames 3..5 -o part%d.png"));
    for frame in 0..5 {
        Picture::open(sandbox.path(format!("all000{frame}.png")))
            .assert_at([0, 0], [100 + 10 * frame, 0, 0]);
    }
    assert!(!sandbox.path("all0005.png").exists() && !sandbox.path("part2.png").exists());
    assert_eq!(sandbox.read("all0004.png"), sandbox.read("part4.png"));
}

#[test]
fn spin_turns_the_model_as_the_clock_runs() {
    let sandbox = Sandbox::new();
    let spun = sandbox.render("--size 96x72 --rotate 0,0,0 --spin 45 --time 2");
    assert!(spun.difference(&sandbox.render("--size 96x72 --rotate 0,90,0")) < 0.05);
}

#[test]
fn render_watch_follows_saves_and_keeps_the_last_good_file() {
    let sandbox = Sandbox::painting(&flat([10, 0, 0]));
    let mut program =
        Running::start(&mut sandbox.command("render s --watch --size 4x4 -o out.png --validate"));
    let becomes = |color| {
        let path = sandbox.path("out.png");
        until(|| (path.exists() && Picture::open(&path).is([0, 0], color)).then_some(())).unwrap();
    };
    becomes([10, 0, 0]);
    sandbox.write("s/paint.frag", "oops");
    program.hear("s/paint.frag:1:");
    becomes([10, 0, 0]);
    sandbox.write("s/paint.frag", flat([0, 90, 0]));
    becomes([0, 90, 0]);
    assert!(!program.stderr().contains("validation"));
}

#[test]
fn a_mistyped_built_in_scene_is_named() {
    (Sandbox::new().run("check carara")).failed(1, "did you mean `carrara`");
}
