//! The keys that say how often a pass runs, and over what. Images and buffers share them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use vkmarble_glsl::{Shader, Stage};

use super::reading::Reading;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, Numbers};
use crate::scene::spanned::Spanned;
use crate::scene::{Dispatch, Repeat};

const STEPS: RangeInclusive<u32> = 1..=1024;
pub const ITERATIONS: RangeInclusive<u32> = 1..=1_000_000;
const MAX_INVOCATIONS: u64 = 1 << 30;

/// The number that `key` has, if it is within `range`.
pub fn within(
    key: &str,
    written: &Spanned<u32>,
    range: RangeInclusive<u32>,
    document: &Document,
) -> Loaded<u32> {
    if range.contains(written.get_ref()) {
        return Ok(*written.get_ref());
    }
    let (least, most) = range.into_inner();
    let message = format!("`{key}` must be from {least} to {most}");
    refuse(&document.place(written), message)
}

pub fn repeat(
    steps: &Option<Spanned<u32>>,
    iterations: &Option<Spanned<u32>>,
    document: &Document,
) -> Loaded<Repeat> {
    match (steps, iterations) {
        (None, None) => Ok(Repeat::ONCE),
        (Some(steps), None) => within("steps", steps, STEPS, document).map(Repeat::Steps),
        (None, Some(count)) => {
            within("iterations", count, ITERATIONS, document).map(Repeat::Iterations)
        }
        (Some(steps), Some(_)) => refuse(
            &document.place(steps),
            "keep one of `steps`, which go on from the last frame, and `iterations`, which start from zero",
        ),
    }
}

/// Compiles the shader that fills the image or buffer `name`.
pub fn dispatch(
    name: &str,
    path: &Spanned<PathBuf>,
    invocations: &Option<Spanned<Numbers<u32>>>,
    clear: &Option<Spanned<bool>>,
    reading: &mut Reading,
) -> Loaded<Dispatch> {
    let shader = reading.shader(path, Stage::Compute)?;
    check_writes(name, &shader)?;
    let invocations = invocations.as_ref().map(|it| counts(it, reading.document));
    Ok(Dispatch {
        shader,
        invocations: invocations.transpose()?,
        clears: clear.as_ref().is_some_and(|clear| *clear.get_ref()),
    })
}

/// One writer for each resource is what lets the order follow from the names.
fn check_writes(name: &str, shader: &Shader) -> Loaded<()> {
    let images = shader.interface.storage_images.iter();
    let images = images.map(|it| {
        (
            &it.name,
            &it.place,
            ". To read another image, use a sampler",
        )
    });
    let buffers = shader.interface.buffers.iter().filter(|it| it.writes);
    let buffers = buffers.map(|it| (&it.name, &it.place, ""));
    match images.chain(buffers).find(|(other, ..)| *other != name) {
        None => Ok(()),
        Some((other, place, advice)) => refuse(
            place,
            format!(
                "this shader fills `{name}`, so it may write only that, and not `{other}`{advice}"
            ),
        ),
    }
}

fn counts(written: &Spanned<Numbers<u32>>, document: &Document) -> Loaded<[u32; 3]> {
    let counts = match *written.get_ref().as_slice() {
        [x] => [x, 1, 1],
        [x, y] => [x, y, 1],
        [x, y, z] => [x, y, z],
        _ => [0; 3],
    };
    let all = (counts.iter()).fold(1u64, |all, &count| all.saturating_mul(count.into()));
    if !(1..=MAX_INVOCATIONS).contains(&all) {
        return refuse(
            &document.place(written),
            format!("`invocations` is N, [x, y] or [x, y, z], from 1 to {MAX_INVOCATIONS} in all"),
        );
    }
    Ok(counts)
}
