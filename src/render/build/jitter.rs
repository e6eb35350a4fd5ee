//! Which passes supersampling shifts within their pixels, and their shaders for that.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use vkmarble_glsl::Jitter;

use crate::scene::{Cadence, Draw, Extent, FrameUniforms, Group, Pass, Scene, Work};

/// Whether `pass` is on the picture's grid of pixels, and can run again for each sample.
pub fn is_jittered(scene: &Scene, group: &Group, pass: &Pass) -> bool {
    let follows_picture = |name: &String| {
        let image = scene.images.get(name);
        image.is_some_and(|image| image.extent != Extent::Fixed)
    };
    group.cadence == Cadence::EveryDraw
        && !group.feeds_history
        && pass.writes.first().is_none_or(follows_picture)
}

/// `draw`, with a fragment shader that follows the shift.
pub fn jittered(scene: &Scene, draw: &Draw) -> Result<Draw> {
    let (shifted, fragment) = (shifted_images(scene), &draw.shaders[1]);
    let mut bindings = Vec::new();
    for sampler in &fragment.interface.samplers {
        let image = scene.resolve(&sampler.name);
        if image.is_some_and(|(name, _)| shifted.contains(name)) {
            bindings.push(sampler.binding);
        }
    }
    let jitter = Jitter {
        offset: FrameUniforms::JITTER_OFFSET,
        // Shadertoy's buffers are stored from the bottom row, and the picture from the top.
        is_upside_down: fragment.is_shadertoy && draw.into.is_empty(),
        shifted_images: &bindings,
    };
    let mut draw = draw.clone();
    draw.shaders[1] = Arc::new(fragment.jittered(&jitter)?);
    Ok(draw)
}

/// A compute shader cannot be shifted, but it passes on the shift of what it reads.
fn shifted_images(scene: &Scene) -> HashSet<&str> {
    let mut shifted = HashSet::new();
    for group in &scene.groups {
        let passes = group.passes.iter();
        for pass in passes.filter(|pass| is_jittered(scene, group, pass)) {
            let reads_shifted = pass.reads.iter().any(|it| shifted.contains(&*it.name));
            if reads_shifted || matches!(pass.work, Work::Draws(_)) {
                shifted.extend(pass.writes.iter().map(String::as_str));
            }
        }
    }
    shifted
}
