//! glslViewer and glslCanvas, and so The Book of Shaders and LYGIA's examples.

use toml_edit::{Table, value};
use vkmarble_glsl::Diagnostic;

use super::Dialect;
use super::canvas::{self, Canvas};
use super::media::{self, Kind, Look};
use super::original::Original;
use super::stand_in::StandIn;
use super::translation::Translation;
use super::uniforms::Uniform;
use crate::scene::errors::Loaded;
use crate::scene::passes::PREVIOUS;

pub const DIALECT: Dialect = Dialect {
    name: "a glslViewer or glslCanvas shader",
    recognizes,
    translate,
};

const PRELUDE: &str = "// What glslViewer gives a shader that declares these names.
#define GLSLVIEWER 350
#define MODEL_VERTEX_TEXCOORD v_texcoord
float vkmarble_supply_u_time() { return vkmarble_frame.time; }
float vkmarble_supply_u_delta() { return vkmarble_frame.time_delta; }
int vkmarble_supply_u_frame() { return vkmarble_frame.index; }
vec4 vkmarble_supply_u_date() { return vkmarble_frame.date; }
vec4 vkmarble_supply_u_resolution() { return vec4(vkmarble_frame.resolution, 0, 0); }
vec4 vkmarble_supply_u_mouse() { return vec4(vkmarble_frame.mouse.xy, 0, 0); }
vec4 vkmarble_supply_v_texcoord() { return vec4(gl_FragCoord.xy / vkmarble_frame.resolution, 0, 1); }
vec4 vkmarble_supply_v_position() { return 2.0 * vkmarble_supply_v_texcoord() - vec4(1, 1, 0, 1); }
";

const UNIFORMS: [&str; 7] = [
    "u_time",
    "u_delta",
    "u_frame",
    "u_date",
    "u_resolution",
    "u_mouse",
    "u_tex0",
];

/// The sampler and the macro of each kind of buffer, in the order that they run.
const BUFFERS: [(&str, &str); 2] = [
    ("u_buffer", "BUFFER_"),
    ("u_doubleBuffer", "DOUBLE_BUFFER_"),
];
const MOST_OF_A_KIND: u32 = 16;

/// How the names of its camera, lights, model and scene start.
const OF_3D_SCENES: [&str; 7] = [
    "u_camera",
    "u_light",
    "u_scene",
    "u_model",
    "u_viewMatrix",
    "u_projectionMatrix",
    "u_cubeMap",
];

struct Buffer {
    name: String,
    /// Defined while the shader fills it.
    flag: String,
}

fn recognizes(original: &Original) -> bool {
    canvas::fits(original)
        && (original.declares(&UNIFORMS)
            || original.has(&["v_texcoord", ";"])
            || canvas::has_old_output(original))
}

fn translate(original: &Original, translation: &mut Translation) -> Loaded<()> {
    let mut canvas = Canvas::new(original, translation, "100", PRELUDE);
    let uniforms = &original.uniforms;
    let is_3d = |it: &&Uniform| OF_3D_SCENES.iter().any(|start| it.name.starts_with(start));
    if let Some(Uniform { name, .. }) = uniforms.iter().find(is_3d) {
        canvas.translation.warn(format!(
            "`{name}` belongs to glslViewer's 3D scenes, which are not supported: nothing sets it"
        ));
    }
    for number in original.channels.keys() {
        if !original.declares(&[&format!("u_tex{number}")]) {
            let message = format!("--channel {number}: the shader has no `u_tex{number}`");
            return Err(Diagnostic::unplaced(message).into());
        }
    }
    let buffers = buffers(original);
    for sampler in original.uniforms_in_use() {
        if buffers.iter().all(|buffer| *buffer.name != *sampler.name) {
            add_texture(&mut canvas, original, sampler)?;
        }
    }
    for (index, Buffer { name, flag }) in buffers.iter().enumerate() {
        let mut macros = format!("#define {flag}\n");
        for Buffer { name, .. } in &buffers[index..] {
            macros += &format!("#define {name} {PREVIOUS}{name}\n");
        }
        let image = canvas.add_pass(name, "rgba32f", &macros);
        if let Some(sampler) = uniforms.iter().find(|it| *it.name == **name) {
            set_size(image, &original.place(sampler.line).source);
        }
    }
    canvas.add_picture("");
    Ok(())
}

fn buffers(original: &Original) -> Vec<Buffer> {
    let numbered = |(sampler, flag)| {
        (0..MOST_OF_A_KIND).map(move |number| Buffer {
            name: format!("{sampler}{number}"),
            flag: format!("{flag}{number}"),
        })
    };
    let all = BUFFERS.into_iter().flat_map(numbered);
    all.filter(|buffer| original.has(&[&buffer.flag])).collect()
}

/// A buffer's declaration may end in `// 512x512`, or in a part of the picture's size, as `// 0.5`.
fn set_size(image: &mut Table, declaration: &str) {
    let comment = declaration.split_once("//").unwrap_or_default().1;
    let word = comment.split_whitespace().next().unwrap_or_default();
    let (width, height) = word.split_once('x').unwrap_or_default();
    if let (Ok(width), Ok(height)) = (width.parse(), height.parse()) {
        image["size"] = media::size(&[width, height]);
    } else if let Ok(scale @ 0.001..) = word.parse::<f64>() {
        image["scale"] = value(scale);
    }
}

fn add_texture(canvas: &mut Canvas, original: &Original, sampler: &Uniform) -> Loaded<()> {
    let Uniform { ty, name, .. } = sampler;
    let Some(kind) = Kind::read_by(sampler) else {
        return Ok(());
    };
    if BUFFERS.iter().any(|(start, _)| name.starts_with(start)) {
        media::add_black(canvas.translation, name);
        return Ok(());
    }
    canvas.prelude += &format!(
        "uniform {ty} {name};\n\
         vec4 vkmarble_supply_{name}Resolution() {{ return vec4(textureSize({name}, 0).xy, 0, 0); }}\n"
    );
    let number = name.strip_prefix("u_tex").and_then(|it| it.parse().ok());
    let attached = number.and_then(|number| original.channels.get(&number).cloned());
    let file = attached.or_else(|| canvas.find_picture(&[name]));
    canvas.add_texture(sampler, file, StandIn::any(kind), Look::USUAL)
}
