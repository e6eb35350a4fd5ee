//! Work that has not been saved or finished when the window ends.

use std::fs;
use std::process::Command;

use crate::overlay::{self, BLOCK, COLOR, SLIDER, SLIDER_END, TICK_BOX, choose};
use crate::support::*;

const DISCARD: [u32; 2] = [365, 58];
const EXPORT_HEADING: [u32; 2] = [50, 104];

fn reopen(sandbox: &Sandbox, options: &str, color: [u8; 3]) -> Window {
    let window = Window::open(sandbox, &format!("s --size 480x360 {options}"));
    window.turns(color);
    window.settled();
    window
}

fn is_nothing_kept(sandbox: &Sandbox) -> bool {
    let files = fs::read_dir(sandbox.state.path().join("vkmarble"));
    files.unwrap().count() == 0
}

#[test]
fn choices_come_back_however_the_window_ended_until_they_are_discarded() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = overlay::open(&sandbox);
    window.drag(SLIDER, SLIDER_END);
    window.turns([250, 0, 0]);
    window.quit();

    for (signal, before, after) in [("TERM", 0, 200), ("INT", 200, 0), ("KILL", 0, 200)] {
        let mut window = reopen(&sandbox, "", [250, before, 0]);
        assert!(window.program.hear("restored").contains("level"));
        window.click(TICK_BOX);
        window.turns([250, after, 0]);
        let kill = format!("kill -{signal} {}", window.program.child.id());
        Outcome::of(Command::new("sh").args(["-c", &kill])).succeeded();
        window.program.finish();
    }
    assert_eq!(sandbox.render("s --size 8x8").middle(), [50, 0, 0]);
    assert_eq!(sandbox.text("s/scene.toml"), SCREEN_SCENE);

    // The command line wins, for that launch only.
    reopen(&sandbox, "--set level=9 --set blue=much", [9, 200, 200]).quit();
    let window = reopen(&sandbox, "", [250, 200, 0]);
    window.click(DISCARD);
    window.turns([50, 0, 0]);
    window.quit();
    assert!(is_nothing_kept(&sandbox));
}

#[test]
fn choices_outlive_a_lost_device_even_if_there_is_no_new_one() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut window = Desktop::new().open(&mut troubled(&sandbox, "s --size 480x360"));
    window.turns([50, 0, 0]);
    window.settled();
    choose(&window, TICK_BOX);
    sandbox.write("refuse-devices", "");
    sandbox.write("lose-the-device", "");
    window.press("Left");
    window.program.finish().failed(1, "lost");
    fs::remove_file(sandbox.path("refuse-devices")).unwrap();
    reopen(&sandbox, "", [50, 200, 0]).quit();
}

#[test]
fn the_program_starts_again_with_its_choices_where_only_a_new_process_gets_a_device() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    sandbox.write("one-device-a-process", "");
    let mut window = Desktop::new().open(&mut troubled(&sandbox, "s --size 480x360"));
    window.turns([50, 0, 0]);
    window.settled();
    choose(&window, TICK_BOX);
    sandbox.write("lose-the-device", "");
    window.press("Left");
    window.program.hear("Starting again");
    assert!(window.program.hear("restored").contains("green"));
}

#[test]
fn what_is_saved_is_no_longer_kept_and_a_damaged_record_is_ignored() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = overlay::open(&sandbox);
    choose(&window, TICK_BOX);
    window.quit();
    for file in fs::read_dir(sandbox.state.path().join("vkmarble")).unwrap() {
        fs::write(file.unwrap().path(), "{\"choices\": [").unwrap();
    }
    let window = overlay::open(&sandbox);
    choose(&window, TICK_BOX);
    window.press("ctrl+s");
    window.quit().said("saved");
    assert!(is_nothing_kept(&sandbox));
}

#[test]
fn a_dropped_model_comes_back_and_each_scene_has_its_own_choices() {
    let sandbox = Sandbox::painting(&flat(RED));
    sandbox.run("new stone").succeeded();
    sandbox.write("a.obj", TRIANGLE);
    let options = "--size 64x64 --no-overlay --rotate 0,0,0";
    let with_model = sandbox.render("stone --size 64x64 --mesh a.obj --rotate 0,0,0");
    let window = Window::open(&sandbox, &format!("stone {options}"));
    window.shows(&sandbox.render("stone --size 64x64 --rotate 0,0,0"));
    window.drop_file(&sandbox.path("a.obj"));
    window.shows(&with_model);
    window.drop_file(&sandbox.path("s"));
    window.turns(RED);
    window.quit();

    let window = Window::open(&sandbox, &format!("./stone/scene.toml {options}"));
    window.shows(&with_model);
    window.quit().said("restored");
    let window = Window::open(&sandbox, &format!("s {options}"));
    window.turns(RED);
    assert!(!window.program.stderr().contains("restored"));
    window.drop_file(&sandbox.path("stone"));
    window.shows(&with_model);
    window.quit();
}

#[test]
fn a_hang_undoes_the_choice_that_caused_it_and_no_other() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let ball = "[[draw]]\nmesh = 'ball'\nfragment = 'paint.frag'\nviews = ['second']";
    let parts = "mesh.ball.sphere.divisions = 64\nview = { first = {}, second = {} }";
    sandbox.write("s/scene.toml", format!("{parts}\n{SCREEN_SCENE}{ball}"));
    let mut window = Desktop::new().open(&mut troubled(&sandbox, "s --size 480x360 --timeout 4"));
    window.turns([50, 0, 0]);
    window.settled();
    sandbox.write("endless-meshes", "");
    window.press("2");
    until(|| sandbox.path("is-stuck").exists().then_some(())).unwrap();
    // The views, and the shapes that this one offers, have pushed it down.
    window.click([TICK_BOX[0], TICK_BOX[1] + 46]);
    window.program.hear("paint.frag");
    window.turns([50, 200, 0]);
}

/// With the export buttons of a mesh that takes seconds to write.
fn open_exports(sandbox: &Sandbox) -> Window {
    let mesh = "mesh.big.sphere.divisions = 500";
    sandbox.write("s/scene.toml", format!("{mesh}\n{SCREEN_SCENE}"));
    let window = reopen(sandbox, "", RED);
    choose(&window, EXPORT_HEADING);
    window
}

const OBJ: [u32; 2] = [125, 128];

#[test]
fn two_quick_exports_give_two_files_and_the_window_waits_for_them() {
    let sandbox = Sandbox::painting(&flat(RED));
    let window = open_exports(&sandbox);
    window.click(OBJ);
    window.click(OBJ);
    window.sees("the exports", |seen| !seen.is([460, 20], RED));
    window.quit().said("closes when the export is done");
    assert_eq!(sandbox.names(), ["s", "s-big-2.obj", "s-big.obj"]);
    assert!(sandbox.read("s-big.obj") == sandbox.read("s-big-2.obj"));
}

#[test]
fn a_second_escape_cancels_an_export_and_leaves_no_file() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut window = open_exports(&sandbox);
    window.click(OBJ);
    window.press("Escape");
    until(|| (sandbox.names().len() > 1).then_some(())).unwrap();
    window.press("Escape");
    window
        .program
        .finish()
        .succeeded()
        .said("cancelled the export of big");
    assert_eq!(sandbox.names(), ["s"]);
}

#[test]
fn the_panel_exports_the_view_and_its_maps_as_the_command_does() {
    const EXPORT_HEADING: [u32; 2] = [50, 147];
    const ROW: u32 = 171;
    let material = "#include <vkmarble/material.glsl>
        Material material(Point point) { return default_material(); }";
    let sandbox = Sandbox::painting(&paint(material, "vec3(200, 0, 0)"));
    let scene = SCREEN_SCENE.replace("screen = {}", "grid = { size = 20, divisions = 1 }");
    sandbox.write("s/scene.toml", scene);
    sandbox.write("s-maps/precious", "");
    let mut window = reopen(&sandbox, "", RED);
    for at in [EXPORT_HEADING, [262, ROW], [262, ROW + 26]] {
        choose(&window, at);
    }
    for (x, file, options) in [
        (66, "s.glb", "-o right/s.glb"),
        (112, "s-maps-2/normal.png", "--maps right/s-maps-2"),
        (185, "s-tile/orm.png", "--maps right/s-tile --tile"),
    ] {
        window.click([x, ROW]);
        window.program.hear(file);
        fs::create_dir_all(sandbox.path("right")).unwrap();
        sandbox
            .run(&format!("export s --size 256 {options}"))
            .succeeded();
        assert!(sandbox.read(file) == sandbox.read(&format!("right/{file}")));
    }
    window.quit();
}
