//! Scenes that cannot run: each is an error at its line, and costs the window nothing.

use super::window::{counters, paused, resize, rests_at};
use super::*;

/// An image of 256 bytes for each pixel of the picture.
fn huge(index: usize) -> String {
    format!("[image.huge{index}]\nscale = 4\nformat = 'rgba32f'\nfragment = 'link{index}.frag'\n")
}

/// Writes shaders by which `sized` reads `huge0`, which reads `huge1`, and so on.
fn link_huge_images(sandbox: &Sandbox, count: usize) {
    let output = "layout(location = 0) out vec4 color;";
    for index in 0..count {
        let next = format!("huge{}", index + 1);
        let source = match index + 1 < count {
            true => shader(
                &format!("{output} layout(binding = 1) uniform sampler2D {next};"),
                &format!("color = texelFetch({next}, ivec2(0), 0);"),
            ),
            false => shader(output, "color = vec4(1);"),
        };
        sandbox.write(&format!("s/link{index}.frag"), source);
    }
    let sampler = "layout(binding = 2) uniform sampler2D huge0;\nvoid main";
    let sized = sandbox.text("s/sized.frag").replace("void main", sampler);
    let sized = sized.replace("+ 1.0", "+ texelFetch(huge0, ivec2(0), 0)");
    // In one save, so that nothing loads until the manifest has those images.
    sandbox.write("s/sized.frag", sized);
}

/// Manifests for the counters, each with a word of its error, whose line is marked `# here`.
fn mistakes(sandbox: &Sandbox) -> Vec<(String, &'static str)> {
    let good = sandbox.text("s/scene.toml");
    for [name, other] in [["a", "b"], ["b", "a"]] {
        let sampler = format!("layout(binding = 2) uniform sampler2D {other};");
        let body = format!("imageStore({name}, at, texelFetch({other}, at, 0));");
        sandbox.write(
            &format!("s/{name}.comp"),
            filling(name, "r8", &sampler, &body),
        );
    }
    sandbox.write("s/plain.frag", flat(RED));
    let images = |count: usize, keys: &str| {
        let image = |index| {
            let mark = if index + 1 == count { "# here" } else { "" };
            format!("[image.n{index}] {mark}\nfragment = 'plain.frag'\n{keys}\n")
        };
        good.clone() + &String::from_iter((0..count).map(image))
    };
    let cycle = "[image.a] # here\ncompute = 'a.comp'\n[image.b]\ncompute = 'b.comp'";
    let draw = "[[draw]]\nname = 'more'\nmesh = 'canvas'\nfragment = 'plain.frag'\n";
    let changed = |old, new| good.replace(old, new);
    vec![
        (format!("{good}{cycle}"), "a → b → a. Read `previous_a`"),
        (format!("{good}{draw}into = 'sizes' # here"), "`sized`"),
        (
            format!("{good}{draw}into = 'still' # here"),
            "nothing can be drawn into it",
        ),
        (
            changed("scale = 0.25", "format = 'rgb16f' # here"),
            "unknown format `rgb16f`",
        ),
        (
            changed("size = 1", "size = 1\nformat = 'r8' # here"),
            "declares it as `r32ui`",
        ),
        (
            changed("count = 4", "count = 4000000000 # here"),
            "at most 2048 MiB",
        ),
        // Lavapipe lets a shader reach 128 MiB.
        (
            changed("[buffer.tally]", "[buffer.tally] # here")
                .replace("count = 4", "count = 500000000"),
            "this device",
        ),
        (
            changed("[image.sized]", "[image.sized] # here")
                .replace(
                    "scale = 0.25",
                    "size = 16000\nfilter = 'nearest'\nformat = 'rg32f'",
                )
                .replace("size = 1\n", "size = 16000\n"),
            "the limit is 4096 MiB",
        ),
        (images(63, ""), "at most 64 images"),
        (images(16, "steps = 1024"), "the limit is 16384"),
    ]
}

fn place_of_mark(manifest: &str) -> String {
    let line = manifest.lines().position(|line| line.contains("# here"));
    format!("s/scene.toml:{}:", line.unwrap() + 1)
}

#[test]
fn each_mistake_is_an_error_at_its_line_and_the_last_good_scene_goes_on() {
    let sandbox = counters();
    let mut window = paused(&sandbox);
    let mut level = 30;
    for (manifest, words) in mistakes(&sandbox) {
        sandbox.write("s/scene.toml", &manifest);
        let line = window.program.hear(words);
        assert!(line.starts_with(&place_of_mark(&manifest)), "{line}");
        sandbox.run("render s -o never.png").failed(1, &line);
        window.press("period");
        level += 10;
        window.turns([level, level, 0]);
    }
    rests_at(&window, [level, level, 0]);
    window.quit();
}

#[test]
fn a_window_too_large_for_its_images_keeps_its_picture_and_its_state() {
    const COUNT: usize = 14;
    let sandbox = counters();
    let mut window = paused(&sandbox);
    window.press("Tab");
    resize(&window, [40, 40]);
    rests_at(&window, [30, 10, 0]);
    window.press("period");
    rests_at(&window, [40, 20, 0]);
    link_huge_images(&sandbox, COUNT);
    let manifest = sandbox.text("s/scene.toml") + &String::from_iter((0..COUNT).map(huge));
    sandbox.write("s/scene.toml", manifest);
    window.program.hear("reloaded");
    rests_at(&window, [40, 20, 0]);

    resize(&window, [1380, 960]);
    let line = window.program.hear("the limit is 4096 MiB");
    assert!(line.starts_with("s/scene.toml:"), "{line}");
    window.settled().assert_at([20, 20], [40, 20, 0]);
    assert!(window.title().contains("error"));
    sandbox
        .run("render s --size 1380x960 -o never.png")
        .failed(1, &line);

    resize(&window, [40, 40]);
    rests_at(&window, [40, 20, 0]);
    assert!(!window.title().contains("error"));
    window.press("period");
    rests_at(&window, [50, 30, 0]);
    window.quit();
}
