//! Bakes that work from coarse to fine.

use super::*;

/// Each round appends its place among its size's rounds to a number, and the widths to another.
const CLIMB: &str = "
    vec4 before = texelFetch(previous_a, at * textureSize(previous_a, 0) / imageSize(a), 0);
    before.x = 10.0 * before.x + frame.iterations - frame.iteration;
    if (frame.iteration == 0) before.y = 100.0 * before.y + imageSize(a).x;
    imageStore(a, at, before);";

fn climbing(keys: &str) -> Sandbox {
    let tables = format!(
        "[image.a]\nsize = [18, 9]\ncompute = 'a.comp'\n{keys}\n[image.b]\nsize = [2, 1]\ncompute = 'b.comp'\n"
    );
    let sandbox = scene(
        &tables,
        "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }",
    );
    let previous = "uniform sampler2D previous_a;";
    sandbox.write("s/a.comp", filling("a", "rgba32f", previous, CLIMB));
    let last = "imageStore(b, at, vec4(texelFetch(a, textureSize(a, 0) - 1, 0)[at.x % 2]));";
    sandbox.write(
        "s/b.comp",
        filling("b", "r32f", "uniform sampler2D a;", last),
    );
    sandbox
}

#[test]
fn each_size_goes_on_from_the_coarser_one() {
    let sandbox = climbing("iterations = [3, 1, 2]");
    assert_eq!(texels(&sandbox, "b"), [321_121.0, 61_018.0]);
    assert_eq!(
        texels(&sandbox, "b --size 40x1")[..2],
        [321_121.0, 61_018.0]
    );
    let resized = sandbox.run("export s a -o a.exr --size 40x40");
    resized.failed(2, "an image that reads it");
}

#[test]
fn a_larger_export_refines_it() {
    let sandbox = climbing("iterations = [1, 2]\nrefine = true");
    assert_eq!(texels(&sandbox, "b --size 18x9")[..2], [121.0, 1018.0]);
    assert_eq!(
        texels(&sandbox, "b --size 36x1")[..2],
        [1_212_121.0, 10_183_569.0]
    );
}

#[test]
fn a_list_that_cannot_be_climbed_is_refused() {
    for (keys, words) in [
        ("iterations = []", "from 1 to"),
        ("iterations = [4, 0]", "from 1 up"),
        ("iterations = [4294967295, 2]", "from 1 to"),
        ("iterations = [1, 1]\ninvocations = 5", "no `invocations`"),
        ("iterations = 2\nrefine = true", "are a list"),
    ] {
        climbing(keys).run("check s").failed(1, words);
    }
    let sandbox = climbing("iterations = [1, 2]");
    sandbox.edit("s/a.comp", "10.0 *", "frame.time *");
    sandbox.run("check s").failed(1, "must be a bake");

    let sandbox = climbing("iterations = [1, 2]");
    sandbox.edit("s/scene.toml", "'b.comp'", "'b.comp'\niterations = 3");
    sandbox.edit(
        "s/b.comp",
        "uniform sampler2D a;",
        "uniform sampler2D previous_a;\n#define a previous_a\n",
    );
    sandbox.run("check s").failed(1, "give both the same");
}
