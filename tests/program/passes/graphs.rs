//! Random graphs of passes, written as scenes, against their evaluation on the CPU.

use std::env;

use fastrand::Rng;

use super::model::{Formula, Graph, Kind, MODULUS, PICTURE_SIZE, Pass, Repeat, VIEWS};
use super::*;

const FRAMES: u32 = 4;

#[test]
fn random_graphs_match_a_plain_evaluation() {
    let count = env::var("VKMARBLE_TEST_GRAPHS").map_or(20, |count| count.parse().unwrap());
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let graph = generator::graph(random);
        let sandbox = Sandbox::new();
        write_scene(&sandbox, &graph, random);
        let manifest = sandbox.text("s/scene.toml");
        let view = usize::from(seed % 3 == 2);
        let frames = graph.frames(view, FRAMES);

        let [width, height] = PICTURE_SIZE;
        let options = format!("--size {width}x{height} --view v{view}");
        let first = random.u32(..FRAMES - 1);
        sandbox.validate(&format!(
            "render s {options} --frames {first}..{FRAMES} -o f%d.png"
        ));
        for frame in first..FRAMES {
            let picture = Picture::open(sandbox.path(format!("f{frame}.png")));
            let decode = |pixel: &[u8]| {
                pixel
                    .iter()
                    .fold(0, |sum, &it| sum * 16 + u32::from(it / 16))
            };
            let drawn = Vec::from_iter(picture.0.pixels().map(|pixel| decode(&pixel.0[..3])));
            let wanted = frames[frame as usize].last().unwrap();
            assert_eq!(&drawn, wanted, "seed {seed}, frame {frame}\n{manifest}");
        }
    }
}

fn write_scene(sandbox: &Sandbox, graph: &Graph, random: &mut Rng) {
    let mut tables = vec!["[mesh.canvas]\nscreen = {}\n".to_owned()];
    for each in &graph.loops {
        let repeat = match each.repeat {
            Repeat::Steps(steps) => format!("steps = {steps}\n"),
            Repeat::Iterations(iterations) => format!("iterations = {iterations}\n"),
        };
        for pass in &each.passes {
            let is_picture = pass.writes[0] == graph.resources.len() - 1;
            let names = Vec::from_iter(pass.writes.iter().map(|index| format!("r{index}")));
            let is_drawn = matches!(pass.kind, Kind::Fragment | Kind::Draws);
            let file = |view| {
                format!(
                    "{}-{view}.{}",
                    names[0],
                    if is_drawn { "frag" } else { "comp" }
                )
            };
            for (view, formula) in pass.formulas.iter().enumerate() {
                let (declarations, body) = match (is_picture, is_drawn) {
                    (true, _) => picture_code(),
                    (_, true) => fragment_code(graph, pass),
                    _ => compute_code(graph, pass),
                };
                let declarations = declarations + &sum_code(graph, formula);
                sandbox.write(&format!("s/{}", file(view)), shader(&declarations, &body));
                if pass.kind == Kind::Draws {
                    let into = if is_picture {
                        String::new()
                    } else {
                        format!("into = {names:?}\n")
                    };
                    let file = file(view);
                    tables.push(format!(
                        "[[draw]]\nname = '{file}'\nmesh = 'canvas'\nfragment = '{file}'\nviews = ['v{view}']\n{into}"
                    ));
                }
            }
            for &index in pass.writes.iter().filter(|_| !is_picture) {
                tables.push(table(graph, index, pass.kind, &file(0)) + &repeat);
            }
        }
    }
    random.shuffle(&mut tables);
    tables.extend((0..VIEWS).map(|view| format!("[view.v{view}]\n")));
    sandbox.write("s/scene.toml", tables.concat());
}

fn table(graph: &Graph, index: usize, kind: Kind, file: &str) -> String {
    let resource = graph.resources[index];
    let mut table = match (resource.format, resource.scale) {
        (None, _) => format!("[buffer.r{index}]\ncount = {}\n", resource.len()),
        (Some(format), Some(scale)) => {
            format!("[image.r{index}]\nformat = '{format}'\nscale = {scale:?}\n")
        }
        (Some(format), None) => format!(
            "[image.r{index}]\nformat = '{format}'\nsize = {:?}\n",
            resource.size
        ),
    };
    if resource.has_mip_levels {
        table += "filter = 'mipmap'\n";
    }
    table
        + &match kind {
            Kind::Compute { .. } => format!("compute = '{file}'\n"),
            Kind::Scatter {
                invocations,
                clears,
            } => {
                format!("compute = '{file}'\ninvocations = {invocations}\nclear = {clears}\n")
            }
            Kind::Fragment => format!("fragment = '{file}'\n"),
            Kind::Draws => String::new(),
        }
}

/// The inputs, and `uint sum(uint at)`.
fn sum_code(graph: &Graph, formula: &Formula) -> String {
    let mut code =
        "#define XY(at, size) ivec2(int(at) % size.x, int(at) / size.x % size.y)\n".to_owned();
    let mut sum = format!("{}u * (at + 1u)", formula.constant);
    for (weight, member) in [
        (formula.per_iteration, "iteration"),
        (formula.per_frame, "index"),
    ] {
        if weight > 0 {
            sum += &format!(" + {weight}u * uint(frame.{member})");
        }
    }
    for (weight, read) in (2..).zip(&formula.reads) {
        let resource = graph.resources[read.resource];
        let name = format!(
            "{}r{}",
            if read.is_previous { "previous_" } else { "" },
            read.resource
        );
        let at = format!("(at + {weight}u)");
        let Some(format) = resource.format else {
            code += &format!(
                "layout(binding = {weight}, std430) buffer {name} {{ uint {name}_cells[]; }};\n"
            );
            sum += &format!(" + {weight}u * {name}_cells[{at} % uint({name}_cells.length())]");
            continue;
        };
        code += &format!(
            "layout(binding = {weight}) uniform {}sampler2D {name};\n",
            prefix_of(format)
        );
        sum += &format!(
            " + {weight}u * uint(texelFetch({name}, XY({at}, textureSize({name}, 0)), 0).r)"
        );
        if resource.has_mip_levels {
            sum += &format!(" + uint(round(16.0 * texelFetch({name}, ivec2(0), 2).r))");
        }
    }
    code + &format!("uint sum(uint at) {{ return ({sum}) % {MODULUS}u; }}\n")
}

const PIXEL_SUM: &str =
    "uint value = sum(uint(gl_FragCoord.y) * uint(frame.resolution.x) + uint(gl_FragCoord.x));\n";

/// Each channel has four bits of the value.
fn picture_code() -> (String, String) {
    (
        "#include <vkmarble/color.glsl>\nlayout(location = 0) out vec4 color;\n".into(),
        format!(
            "{PIXEL_SUM}color = vec4(srgb_to_linear(vec3((uvec3(value) >> uvec3(8, 4, 0) & 15u) * 16u + 8u) / 255.0), 1);"
        ),
    )
}

fn fragment_code(graph: &Graph, pass: &Pass) -> (String, String) {
    let (mut declarations, mut body) = (String::new(), PIXEL_SUM.to_owned());
    for (slot, &index) in pass.writes.iter().enumerate() {
        let prefix = prefix_of(graph.resources[index].format.unwrap());
        declarations += &format!("layout(location = {slot}) out {prefix}vec4 out{slot};\n");
        body += &format!("out{slot} = {prefix}vec4((value + 100u * {slot}u) % {MODULUS}u);\n");
    }
    (declarations, body)
}

fn compute_code(graph: &Graph, pass: &Pass) -> (String, String) {
    let name = format!("r{}", pass.writes[0]);
    let is_scatter = matches!(pass.kind, Kind::Scatter { .. });
    let format = graph.resources[pass.writes[0]].format;
    let workgroup = match format.is_none() || is_scatter {
        true => "layout(local_size_x = 16) in;",
        false => "layout(local_size_x = 4, local_size_y = 2) in;",
    };
    let [own, size, load, store, add] = match format.map(|format| (format, prefix_of(format))) {
        None => [
            format!("layout(binding = 1, std430) buffer {name} {{ uint cells[]; }};"),
            "ivec2(cells.length(), 1)".into(),
            "cells[at.x]".into(),
            "cells[at.x] = value".into(),
            "atomicAdd(cells[XY(value, size).x], value)".into(),
        ],
        Some((format, prefix)) => [
            format!("layout(binding = 1, {format}) uniform {prefix}image2D {name};"),
            format!("imageSize({name})"),
            format!("uint(imageLoad({name}, at).r)"),
            format!("imageStore({name}, at, {prefix}vec4(value))"),
            format!("imageAtomicAdd({name}, XY(value, size), value)"),
        ],
    };
    let mut body = format!("ivec2 at = ivec2(gl_GlobalInvocationID), size = {size};\n");
    body += &match pass.kind {
        Kind::Compute { loads, skips } => format!(
            "if (at.x >= size.x || at.y >= size.y) return;\n\
             uint value = (sum(uint(at.y * size.x + at.x)) + {}) % {MODULUS}u;\n\
             if (!{skips} || value % 3u != 0u) {store};",
            if loads { &load } else { "0u" }
        ),
        _ => format!("uint value = sum(uint(at.x));\n{add};"),
    };
    (format!("{workgroup}\n{own}\n"), body)
}
