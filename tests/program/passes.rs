//! The engine of passes: simulations, drawn images, buffers and their state.

mod generator;
mod graphs;
mod ladders;
mod life;
mod limits;
mod model;
mod profile;
mod targets;
mod window;

use exr::prelude::read_first_flat_layer_from_file;

use crate::support::*;

const HEAD: &str = "#version 450\n#include <vkmarble/frame.glsl>\n";

/// A shader that can read `frame`. `declarations` start on line 3.
fn shader(declarations: &str, body: &str) -> String {
    format!("{HEAD}{declarations}\nvoid main() {{\n{body}\n}}\n")
}

/// A compute shader for the image `name`, whose `body` knows its texel as `at`.
fn filling(name: &str, format: &str, declarations: &str, body: &str) -> String {
    let prefix = prefix_of(format);
    let image = format!("layout(binding = 1, {format}) uniform {prefix}image2D {name};");
    shader(
        &format!("layout(local_size_x = 4, local_size_y = 4) in; {image}\n{declarations}"),
        &format!("ivec2 at = ivec2(gl_GlobalInvocationID);\n{body}"),
    )
}

/// What GLSL puts before `vec4`, `image2D` and `sampler2D` for this format.
fn prefix_of(format: &str) -> &'static str {
    match format.strip_suffix('i') {
        Some(rest) if rest.ends_with('u') => "u",
        Some(_) => "i",
        None => "",
    }
}

/// The scene `s`, which has these tables besides its picture's draw.
fn scene(tables: &str, picture: &str) -> Sandbox {
    let sandbox = Sandbox::painting(picture);
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{tables}"));
    sandbox
}

/// The first channel of an exported image, row by row.
#[track_caller]
fn texels(sandbox: &Sandbox, arguments: &str) -> Vec<f32> {
    sandbox.validate(&format!("export s {arguments} -o image.exr"));
    let image = read_first_flat_layer_from_file(sandbox.path("image.exr")).unwrap();
    let mut channels = image.layer_data.channel_data.list.iter();
    let first = channels.find(|it| it.name.eq("R") || it.name.eq("Y"));
    first.unwrap().sample_data.values_as_f32().collect()
}

/// An exported buffer.
#[track_caller]
fn words(sandbox: &Sandbox, arguments: &str) -> Vec<u32> {
    sandbox.validate(&format!("export s {arguments} -o buffer.raw"));
    bytemuck::pod_collect_to_vec(&sandbox.read("buffer.raw"))
}
