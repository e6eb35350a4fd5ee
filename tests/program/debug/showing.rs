//! `render --show`.

use super::shader;
use crate::support::*;

const BODY: &str = "float ramp = 10.0 * floor(gl_FragCoord.x) - 20.0, flat_one = 1.0;
if (gl_FragCoord.y > 4.0) {
    vec2 pair = vec2(sqrt(5.0 - gl_FragCoord.x), 0);
}
for (int i = 0; i < int(gl_FragCoord.y); i++) ramp += 0.0;
color = vec4(0.5);";

#[track_caller]
fn show(sandbox: &Sandbox, arguments: &str) -> (String, Picture) {
    let outcome = sandbox.validate(&format!("render {arguments} --size 6x8 -o shown.png"));
    (outcome.stdout, Picture::open(sandbox.path("shown.png")))
}

#[test]
fn a_value_fills_the_picture_from_black_to_white() {
    let sandbox = Sandbox::painting(&shader("", BODY));
    let (text, picture) = show(&sandbox, "s --show paint.frag:6:ramp");
    assert!(
        text.starts_with("`ramp` runs from -20 (black) to 30 (white)\n"),
        "{text}"
    );
    (0..6).for_each(|x| picture.assert_at([x, 3], [51 * x as u8; 3]));
    assert!(
        show(&sandbox, "s --show s/paint.frag:6")
            .0
            .contains("`flat_one` is 1 everywhere")
    );
    assert!(
        show(&sandbox, "s --show paint.frag:10:i")
            .0
            .contains("from 0 (black) to 7")
    );

    let (text, picture) = show(&sandbox, "s --show paint.frag:8");
    assert!(text.contains("NaN or infinite in 4 pixels"), "{text}");
    picture.assert_at([0, 6], [255, 0, 0]);
    picture.assert_at([5, 6], [255, 0, 255]);
    picture.assert_at([0, 0], [16, 24, 48]);
    assert!(
        show(&sandbox, "s --show paint.frag:8:pair.y")
            .0
            .contains("is 0 everywhere")
    );

    sandbox.validate("render s --show paint.frag:6:ramp --size 6x8 -o raw.exr");
    let raw = image::open(sandbox.path("raw.exr")).unwrap().into_rgba32f();
    assert_eq!(raw[(1, 0)].0, [-10.0, -10.0, -10.0, 1.0]);
}

#[test]
fn only_what_is_seen_is_shown_and_the_right_way_up() {
    let sandbox = super::layers("color = vec4(copy);", "color = vec4(0);");
    assert!(
        show(&sandbox, "s --show near.frag:6")
            .0
            .contains("is 1 everywhere")
    );
    assert!(
        show(&sandbox, "s --show far.frag:6")
            .0
            .contains("no pixel reaches its line")
    );
    sandbox.write(
        "old.frag",
        "uniform vec2 resolution; void main() {\ngl_FragColor = gl_FragCoord.yyyy;\n}",
    );
    show(&sandbox, "old.frag --show old.frag:2")
        .1
        .assert_at([0, 0], [255; 3]);
}

#[test]
fn a_line_with_no_value_gets_a_clear_message() {
    let sandbox = Sandbox::painting(&shader("", BODY));
    for (value, status, words) in [
        (
            "paint.frag:3",
            1,
            "s/paint.frag:3: error: this line has no value",
        ),
        ("paint.frag:900", 1, "The nearest that has one is line 11"),
        (
            "paint.frag:6:ram",
            1,
            "no value `ram`; it has `ramp`, `flat_one`",
        ),
        ("pain.frag:6", 2, "did you mean `paint.frag`"),
        ("paint.frag", 2, "FILE:LINE"),
    ] {
        (sandbox.run(&format!("render s --size 6x8 -o a.png --show {value}")))
            .failed(status, words);
    }
    assert_eq!(sandbox.names(), ["s"]);
}
