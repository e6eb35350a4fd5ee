//! A fragment shader that scatters.

use crate::support::*;

const TABLES: &str = "[image.tally]\nsize = [2, 1]\nformat = 'r32ui'\n
[image.drawn]\nsize = [5, 4]\nfragment = 'count.frag'\n";

const COUNT: &str = "layout(r32ui) uniform uimage2D tally;
uniform usampler2D previous_tally;
out vec4 color;
void main() {
    imageAtomicAdd(tally, ivec2(gl_FragCoord.x > 3.0, 0), 1u);
    color = vec4(texelFetch(previous_tally, ivec2(1, 0), 0).r);
}";

fn counting() -> Sandbox {
    let color = "vec3(texelFetch(tally, ivec2(0), 0).r, texelFetch(drawn, ivec2(0), 0).r, 0)";
    let samplers = "uniform usampler2D tally; uniform sampler2D drawn;";
    let sandbox = Sandbox::painting(&paint(samplers, color));
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{TABLES}"));
    sandbox.write("s/count.frag", COUNT);
    sandbox
}

#[test]
fn each_run_stores_into_zeros_and_may_read_the_last() {
    let sandbox = counting();
    sandbox.render("s").assert_at([1, 1], [12, 0, 0]);
    sandbox.render("s --frame 3").assert_at([1, 1], [12, 8, 0]);
}

#[test]
fn an_image_that_does_not_fit_is_refused() {
    for (old, new, words) in [
        ("r32ui", "r32i", "format = \"r32ui\""),
        ("image.tally", "image.other", "unknown image `tally`"),
        ("[2, 1]", "[2, 1]\nsteps = 2", "the same `steps`"),
        ("paint.frag", "count.frag", "an image's own `fragment`"),
    ] {
        let sandbox = counting();
        sandbox.edit("s/scene.toml", old, new);
        let refusal = sandbox.run("check s").failed(1, words);
        refusal.said("count.frag:1: error");
    }
}
