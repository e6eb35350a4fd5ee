//! What draws can fill, and buffers.

use super::*;

const COLOR: &str = "layout(location = 0) out vec4 color;";

/// A vertex shader for the screen's triangle.
fn placing(declarations: &str, position: &str) -> String {
    shader(
        &format!("layout(location = 0) in vec3 position;\n{declarations}"),
        &format!("gl_Position = {position};"),
    )
}

#[test]
fn a_shadow_map_needs_no_fragment_shader_and_takes_both_samplers() {
    let sandbox = scene(
        "[image.shadow]\nsize = 8\nformat = 'depth'\n\
         [[draw]]\nname = 'caster'\nmesh = 'canvas'\nvertex = 'left.vert'\ninto = 'shadow'",
        &flat(RED),
    );
    // The triangle now covers the left half alone, at a depth of 0.25.
    let left = "vec4(-position.x - 1.0, position.y * 9.0, 0.25, 1)";
    sandbox.write("s/left.vert", placing("", left));
    let row = [0.25, 0.25, 0.25, 0.25, 1.0, 1.0, 1.0, 1.0];
    assert_eq!(texels(&sandbox, "shadow"), row.repeat(8));

    for (sampler, expression, left, right) in [
        (
            "sampler2D",
            "vec3(200.0 * texture(shadow, UV).r)",
            [50; 3],
            [200; 3],
        ),
        (
            "sampler2DShadow",
            "200.0 * vec3(texture(shadow, vec3(UV, 0.1)), texture(shadow, vec3(UV, 0.25)), texture(shadow, vec3(UV, 0.5)))",
            [200, 200, 0],
            [200; 3],
        ),
    ] {
        let declarations = format!(
            "layout(binding = 1) uniform {sampler} shadow;\n#define UV gl_FragCoord.xy / 16.0"
        );
        sandbox.write("s/paint.frag", paint(&declarations, expression));
        let picture = sandbox.render("s --size 16x16");
        picture.assert_at([6, 3], left);
        picture.assert_at([9, 3], right);
    }
    // The comparisons are filtered, whether or not the device can filter depths.
    let outcome = sandbox.validate("render s --size 16x16 -o soft.png");
    assert!(!outcome.stderr.contains("cannot filter"));
    Picture::open(sandbox.path("soft.png")).assert_at([7, 3], [200, 200, 50]);
}

#[test]
fn a_depth_image_beside_a_colour_one_keeps_real_depths_while_msaa_smooths_the_colour() {
    let draws = ["near", "far"].map(|name| {
        format!("[[draw]]\nname = '{name}'\nmesh = 'ball'\nvertex = '{name}.vert'\nfragment = '{name}.frag'\ncull = 'none'\ninto = ['z', 'lit']\n")
    });
    let tables = "[mesh.ball]\nsphere = {}\n[image.z]\nformat = 'depth'\n[image.lit]\n";
    let sandbox = scene(&(tables.to_owned() + &draws.concat()), &flat(RED));
    for (name, radius, depth, color) in [("near", 0.4, 0.25, 8.0), ("far", 0.9, 0.5, 4.0)] {
        let position = format!("vec4(normalize(position).xy * {radius}, {depth}, 1)");
        sandbox.write(&format!("s/{name}.vert"), placing("", &position));
        let body = format!("color = vec4({color});");
        sandbox.write(&format!("s/{name}.frag"), shader(COLOR, &body));
    }
    let levels = |name: &str| {
        let mut values = texels(&sandbox, &format!("{name} --size 32x32"));
        assert_eq!(values.len(), 32 * 32);
        values.sort_by(f32::total_cmp);
        values.dedup();
        values
    };
    assert_eq!(levels("z"), [0.25, 0.5, 1.0]);
    assert_eq!(levels("lit"), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    sandbox.edit(
        "s/scene.toml",
        "[image.lit]\n",
        "[image.lit]\nmsaa = false\n",
    );
    assert_eq!(levels("lit"), [0.0, 4.0, 8.0]);
}

#[test]
fn a_counted_draw_places_its_copies_by_a_buffer() {
    let sandbox = scene(
        "[buffer.spots]\ncompute = 'spots.comp'\ncount = 100\n[image.sum]\nsize = [4, 1]\n\
         [[draw]]\nname = 'spots'\nmesh = 'canvas'\ncount = 100\nvertex = 'spot.vert'\n\
         fragment = 'spot.frag'\nblend = 'add'\ninto = 'sum'",
        &flat(RED),
    );
    let block = "layout(binding = 1, std430) buffer spots { uint header; uint column[]; };";
    sandbox.write(
        "s/spots.comp",
        shader(
            &format!("layout(local_size_x = 64) in; {block}"),
            "uint i = gl_GlobalInvocationID.x; header = 7u; if (i < 100u) column[i] = i / 40u;",
        ),
    );
    // Each copy covers its column and those to the right.
    let position =
        "vec4(position.x + 0.5 * float(column[gl_InstanceIndex]), position.y * 9.0, 0, 1)";
    sandbox.write("s/spot.vert", placing(block, position));
    sandbox.write("s/spot.frag", shader(COLOR, "color = vec4(1);"));
    assert_eq!(texels(&sandbox, "sum"), [40.0, 80.0, 100.0, 100.0]);
    let columns = (0..100).map(|index| index / 40);
    assert_eq!(
        words(&sandbox, "spots"),
        Vec::from_iter([7].into_iter().chain(columns))
    );
}

#[test]
fn every_storage_format_can_be_drawn_into_and_remembered() {
    let unsigned = ["r8", "rg8", "rgba8", "r16", "rg16", "rgba16"];
    let floats = ["r16f", "rg16f", "rgba16f", "r32f", "rg32f", "rgba32f"];
    let cases = [
        (&unsigned[..], "0.2", 0.6),
        (&floats, "-300.5", -901.5),
        (&["r32ui", "rgba32ui"], "1000001u", 3_000_003.0),
        (&["r32i", "rgba32i"], "-1000001", -3_000_003.0),
    ];
    for (formats, step, wanted) in cases {
        for format in formats {
            // A mesh with edges, so that formats which can be averaged get MSAA.
            let sandbox = scene(
                &format!(
                    "[mesh.ball]\nsphere = {{}}\n[image.sum]\nsize = 9\nformat = '{format}'\n\
                     [[draw]]\nmesh = 'ball'\nfragment = 'sum.frag'\ninto = 'sum'"
                ),
                &flat(RED),
            );
            let prefix = prefix_of(format);
            let declarations = format!(
                "layout(binding = 1) uniform {prefix}sampler2D previous_sum;\n\
                 layout(location = 0) out {prefix}vec4 sum;"
            );
            let body = format!("sum = texelFetch(previous_sum, ivec2(4), 0) + {step};");
            sandbox.write("s/sum.frag", shader(&declarations, &body));
            let values = texels(&sandbox, "sum --frame 2");
            assert!((values[40] - wanted).abs() < 1e-4, "{format}: {values:?}");
            assert_eq!(values[0], 0.0, "{format}");
        }
    }
}

#[test]
fn an_index_outside_a_buffer_reaches_nothing_in_any_stage() {
    let block = "layout(binding = 1, std430) buffer cells { uint cell[]; };
        int outside(int i) {
            return int[](16, 4096, -1, -4096, 1 << 28, (1 << 29) + 99, 0x7fffffff, -0x7fffff00)[(i + frame.index) % 8];
        }
        uint strays() { uint sum = 0u; for (int i = 0; i < 8; i++) sum += cell[outside(i)]; return sum; }";
    let sandbox = scene(
        "vertex = 'stray.vert'\n[buffer.cells]\ncompute = 'cells.comp'\ncount = 16",
        &paint(
            &format!("#include <vkmarble/frame.glsl>\n{block}"),
            "vec3(cell[3], strays(), 0)",
        ),
    );
    sandbox.write(
        "s/cells.comp",
        shader(
            &format!("layout(local_size_x = 16) in; {block}"),
            "int i = int(gl_GlobalInvocationID.x);
             cell[outside(i)] = 9u;
             cell[i] = 100u + strays() + atomicAdd(cell[outside(i + 1)], 9u);",
        ),
    );
    sandbox.write(
        "s/stray.vert",
        placing(block, "vec4(position.xy, strays(), 1)"),
    );
    assert_eq!(words(&sandbox, "cells --frame 1"), [100; 16]);
    sandbox
        .render("s --size 8x8")
        .assert_at([4, 4], [100, 0, 0]);
}

#[test]
fn previous_is_from_before_the_latest_run_whatever_the_order_in_the_file() {
    let slow = "[image.slow]\nsize = 1\ncompute = 'slow.comp'\n";
    let quick = "[image.quick]\nsize = 1\ncompute = 'quick.comp'\nsteps = 3\n";
    for tables in [[slow, quick], [quick, slow]] {
        let sandbox = scene(&tables.concat(), &flat(RED));
        for (name, other, more) in [
            ("slow", "quick", "0.0"),
            ("quick", "slow", "frame.iteration"),
        ] {
            let sampler = format!("layout(binding = 2) uniform sampler2D previous_{other};");
            let body =
                format!("imageStore({name}, at, texelFetch(previous_{other}, at, 0) + {more});");
            sandbox.write(
                &format!("s/{name}.comp"),
                filling(name, "r32f", &sampler, &body),
            );
        }
        assert_eq!(texels(&sandbox, "slow --frame 1"), [1.0 + 4.0]);
    }
}

#[test]
fn volumes_and_cubes_remember_too_and_their_mip_levels_follow() {
    for (shape, place) in [("3D", "vec3(0.5)"), ("Cube", "vec3(0, 0, -1)")] {
        for (repeat, frame) in [("steps = 2", 2), ("iterations = 6", 0)] {
            let sandbox = scene(
                &format!(
                    "[image.sum]\nsize = 4\ncompute = 'sum.comp'\nfilter = 'mipmap'\n{repeat}"
                ),
                &paint(
                    &format!("layout(binding = 1) uniform sampler{shape} sum;"),
                    &format!("textureLod(sum, {place}, 2.0).rgb"),
                ),
            );
            let declarations = format!(
                "layout(local_size_x = 4) in;
                 layout(binding = 1, rgba16f) uniform image{shape} sum;
                 layout(binding = 2) uniform sampler{shape} previous_sum;"
            );
            // Every other column gets 20, so the mean grows by 10.
            let body = format!(
                "ivec3 at = ivec3(gl_GlobalInvocationID);
                 imageStore(sum, at, textureLod(previous_sum, {place}, 2.0) + 20 * (at.x % 2));"
            );
            sandbox.write("s/sum.comp", shader(&declarations, &body));
            let picture = sandbox.render(&format!("s --size 4x4 --frame {frame}"));
            picture.assert_at([0, 0], [60; 3]);
        }
    }
}
