//! The images that a full-screen shader stores into, beside the one that it fills.

use vkmarble_glsl::StorageImage;

use crate::scene::errors::{Loaded, refuse};
use crate::scene::{Draw, Recipe, Scene, unknown};
use crate::texels::{Format, glsl_name};

/// Checks that each has one writer, and is what the shader takes it for.
pub fn check(scene: &Scene) -> Loaded<()> {
    for draw in &scene.draws {
        for store in draw.stores() {
            if let Some(problem) = problem(scene, draw, store) {
                return refuse(&store.place, problem);
            }
        }
    }
    Ok(())
}

fn problem(scene: &Scene, draw: &Draw, store: &StorageImage) -> Option<String> {
    let name = &store.name;
    if !draw.meshes.is_empty() {
        return Some(format!(
            "`{name}` is a storage image, which only a compute shader or an image's own `fragment` may have; use a sampler"
        ));
    }
    let Some(image) = scene.images.get(name) else {
        return Some(unknown("image", name, scene.images.keys()));
    };
    let writes = |other: &&Draw| {
        other.into.contains(name) || other.stores().iter().any(|it| it.name == *name)
    };
    let has_other_writer =
        draw.into.contains(name) || scene.draws.iter().filter(writes).count() > 1;
    let problem = if has_other_writer || !matches!(image.recipe, Recipe::Drawn) {
        "is filled in another way, so this shader cannot store into it. To read it, use a sampler"
            .into()
    } else if (image.desc.shape, image.desc.format) != (store.shape, Format::Linear(store.format)) {
        format!(
            "must be 2D, with `format = \"{}\"`",
            glsl_name(store.format)
        )
    } else if image.repeat != scene.images[&draw.into[0]].repeat {
        format!(
            "must have the same `steps` or `iterations` as `{}`",
            draw.into[0]
        )
    } else {
        return None;
    };
    Some(format!("the image `{name}` {problem}"))
}
