//! `--validate`, in each of its modes.

use crate::support::*;

#[test]
fn a_planted_hazard_is_caught_named_and_counted() {
    let sandbox = Sandbox::new();
    for command in ["render -o a.png", "profile --frames 1"] {
        let outcome = sandbox.run(&format!("{command} --size 8x8 --validate --plant-hazard"));
        let stderr = outcome
            .failed(1, "2 × error SYNC-HAZARD-WRITE-AFTER-WRITE")
            .said("planted hazard")
            .stderr;
        assert_eq!(stderr.matches("validation error:").count(), 1, "{stderr}");
    }
}

#[test]
fn the_marble_and_the_overlay_pass_in_every_mode() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::new());
    for mode in ["sync", "best-practices", "gpu", "printf"] {
        let mut command = sandbox.command(&format!("--size 160x120 --frames 4 --validate={mode}"));
        Outcome::of(command.env("DISPLAY", &desktop.display)).was_valid();
    }
}

#[test]
fn printf_prints_what_a_shader_says() {
    let sandbox = Sandbox::new();
    sandbox.write("s/scene.toml", SCREEN_SCENE);
    sandbox.write("s/paint.frag", r#"#extension GL_EXT_debug_printf : enable
        layout(location = 0) out vec4 color;
        void main() {
            if (ivec2(gl_FragCoord.xy) == ivec2(3, 1)) debugPrintfEXT("x is %d", int(gl_FragCoord.x));
            color = vec4(1);
        }"#);
    sandbox
        .run("render s -o a.png --size 8x8 --validate=printf")
        .was_valid()
        .said("printf: x is 3\n");
    assert!(
        !sandbox
            .validate("render s -o a.png --size 8x8")
            .stderr
            .contains("x is")
    );
}
