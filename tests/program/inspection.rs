//! `profile --registers` and `profile --commands`.

use serde_json::Value;

use crate::support::*;

/// With the system's own drivers, among which is AMD's.
fn with_amd(sandbox: &Sandbox, arguments: &str) -> Outcome {
    let mut command = sandbox.command(&format!("profile {arguments}"));
    for variable in ["VK_ICD_FILENAMES", "VK_LAYER_PATH", "LD_LIBRARY_PATH"] {
        command.env_remove(variable);
    }
    Outcome::of(&mut command)
}

#[test]
fn amds_compiler_gives_statistics_of_both_scenes_with_no_gpu() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "light.frag",
        "void mainImage(out vec4 c, vec2 at) { c = at.xyxy; }",
    );
    let sines = "at = sin(at.yx + 1.0);".repeat(40);
    sandbox.write(
        "heavy.frag",
        format!("void mainImage(out vec4 c, vec2 at) {{ {sines} c = at.xyxy; }}"),
    );
    let arguments = "heavy.frag --against light.frag --registers=Navi21 --validate";
    let json = with_amd(&sandbox, &format!("{arguments} --json"))
        .was_valid()
        .stdout;
    let report: Value = serde_json::from_str(&json).unwrap();
    assert!(
        report["device"]["name"]
            .as_str()
            .unwrap()
            .contains("NAVI21")
    );
    let instructions = |side: &Value| {
        let statistics = side["registers"][0]["executables"][1]["statistics"]
            .as_array()
            .unwrap();
        let found = statistics.iter().find(|it| it["name"] == "Instructions");
        found.unwrap()["value"].as_u64().unwrap()
    };
    let (heavy, light) = (instructions(&report), instructions(&report["against"]));
    assert!(heavy > light + 80, "{heavy} and {light}");

    let text = with_amd(&sandbox, arguments).was_valid().stdout;
    let row = text
        .lines()
        .find(|line| line.contains("Instructions"))
        .unwrap();
    let row = Vec::from_iter(row.split_whitespace());
    assert_eq!(row[3..], [heavy.to_string(), light.to_string()], "{text}");
}

#[test]
fn no_statistics_is_a_clear_message() {
    let sandbox = Sandbox::new();
    with_amd(&sandbox, "--registers --device llvmpipe")
        .failed(1, "gives no statistics")
        .said("--registers=navi21");
    with_amd(&sandbox, "--registers=rtx4090").failed(2, "knows no chip `rtx4090`");
    with_amd(&sandbox, "--registers=navi21 --commands").failed(2, "can draw no frame");
    let mut without = sandbox.command("profile --registers=navi21");
    Outcome::of(without.env("VK_ICD_FILENAMES", "none.json"))
        .failed(1, "needs Mesa's driver for AMD");
}

#[test]
fn a_frames_commands_come_in_order_with_a_reason_for_each_barrier() {
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler2D lit;",
        "texture(lit, vec2(0.5)).rgb",
    ));
    sandbox.write("s/lit.frag", flat(RED));
    sandbox.write(
        "s/scene.toml",
        format!("[image.lit]\nfragment = 'lit.frag'\n{SCREEN_SCENE}"),
    );
    let json = sandbox
        .validate("profile s --commands --size 8x6 --json")
        .stdout;
    let report: Value = serde_json::from_str(&json).unwrap();
    let commands = report["commands"].as_array().unwrap();
    let mut calls = Vec::from_iter(commands.iter().map(|it| it["call"].as_str().unwrap()));
    calls.retain(|call| {
        ["Barrier", "Rendering", "Draw", "Submit"]
            .iter()
            .any(|it| call.contains(it))
    });
    calls.dedup();
    let pass = "vkCmdPipelineBarrier2 vkCmdBeginRendering vkCmdDrawIndexed vkCmdEndRendering";
    assert_eq!(
        calls.join(" "),
        format!("{pass} {pass} vkCmdPipelineBarrier2 vkQueueSubmit2")
    );
    for barrier in commands
        .iter()
        .filter(|it| it["call"] == "vkCmdPipelineBarrier2")
    {
        assert!(barrier["reasons"][0].as_str().unwrap().contains(", since "));
    }
    let text = sandbox.validate("profile s --commands --size 8x6").stdout;
    assert!(
        text.contains("`lit`: drawn into → read by shaders, since the read must see the write")
    );
    assert!(text.contains("8x6 pixels, into `picture`"), "{text}");
}
