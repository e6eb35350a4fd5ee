//! The images that a draw fills, and whether its shaders fit those and each other.

use vkmarble_glsl::{Scalar, Type};

use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, Names};
use crate::scene::spanned::Spanned;
use crate::scene::{Blend, Draw, Recipe, Scene, unknown};
use crate::texels::Format;

/// Every Vulkan device has this many colour attachments.
const MAX_COLOR_TARGETS: usize = 4;

/// The names in an `into`, if draws can fill those images together.
pub fn targets(
    written: Option<&Spanned<Names>>,
    scene: &Scene,
    document: &Document,
) -> Loaded<Vec<String>> {
    let Some(written) = written else {
        return Ok(Vec::new());
    };
    let names = match written.get_ref() {
        Names::One(name) => vec![name.clone()],
        Names::Each(names) => names.clone(),
    };
    let place = document.place(written);
    let mut depths = 0;
    for (index, name) in names.iter().enumerate() {
        let Some(image) = scene.images.get(name) else {
            return refuse(&place, unknown("image", name, scene.images.keys()));
        };
        let first = &scene.images[&names[0]];
        depths += usize::from(image.desc.format == Format::Depth);
        let problem = if !matches!(image.recipe, Recipe::Drawn) {
            "is filled by its `perlin`, `compute` or `file`, so nothing can be drawn into it"
        } else if names[..index].contains(name) {
            "is in the list twice"
        } else if (image.extent, image.desc.size) != (first.extent, first.desc.size) {
            "must have the same `size` or `scale` as the first in the list"
        } else if image.repeat != first.repeat {
            "must have the same `steps` or `iterations` as the first in the list"
        } else if depths > 1 || index + 1 - depths > MAX_COLOR_TARGETS {
            "is one too many: a draw fills up to four images, and one of depths"
        } else {
            continue;
        };
        return refuse(&place, format!("the image `{name}` {problem}"));
    }
    Ok(names)
}

/// What a fragment shader must write, to fill these images.
pub fn outputs_for(into: &[String], scene: &Scene) -> Vec<Type> {
    if into.is_empty() {
        return vec![Type::VEC4];
    }
    let formats = into.iter().map(|name| scene.images[name].desc.format);
    let colors = formats.filter(|&format| format != Format::Depth);
    let output = |format: Format| Type::vector(format.scalar(), format.channels() as u8);
    colors.map(output).collect()
}

pub fn check_shaders(draw: &Draw, scene: &Scene) -> Loaded<()> {
    let [vertex, fragment] = &draw.shaders;
    let outputs = outputs_for(&draw.into, scene);
    vkmarble_glsl::check_outputs(fragment, &outputs)?;
    vkmarble_glsl::check_vertex_inputs(vertex, draw.instances.is_some())?;
    vkmarble_glsl::link(vertex, fragment)?;
    if draw.blend == Blend::Opaque {
        return Ok(());
    }
    if outputs.iter().any(|output| output.scalar != Scalar::Float) {
        return refuse(
            &draw.place,
            "whole numbers cannot be blended: remove `blend`",
        );
    }
    // Blending weighs each output by its alpha.
    vkmarble_glsl::check_outputs(fragment, &vec![Type::VEC4; outputs.len()])
}
