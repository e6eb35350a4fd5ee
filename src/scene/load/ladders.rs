//! Reading and checking the bakes that work from coarse to fine.

use super::runs::{self, ITERATIONS};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, ImageEntry, Numbers};
use crate::scene::{Cadence, Group, Ladder, Repeat, Scene};
use crate::texels::{ImageDesc, MAX_SIDE, Shape};

/// With this many, the largest image starts from a single cell.
const MAX_RUNGS: usize = MAX_SIDE.ilog2() as usize + 1;

/// How often an image's pass runs, and at which sizes if `iterations` is a list.
pub fn repeat(
    entry: &ImageEntry,
    desc: ImageDesc,
    document: &Document,
) -> Loaded<(Repeat, Option<Ladder>)> {
    let written = entry.iterations.as_ref();
    let add = |rounds: &Numbers<u32>| {
        rounds
            .as_slice()
            .iter()
            .copied()
            .fold(0, u32::saturating_add)
    };
    let sum = written.map(|written| written.map(add));
    let repeat = runs::repeat(&entry.steps, &sum, document)?;
    let (written, rounds) = match (written.map(|it| (it, it.get_ref())), &entry.refine) {
        (Some((written, Numbers::Each(rounds))), _) => (written, rounds.clone()),
        (_, None) => return Ok((repeat, None)),
        (_, Some(refine)) => {
            let message = "`refine` is for an image whose `iterations` are a list";
            return refuse(&document.place(refine), message);
        }
    };
    let place = document.place(written);
    let is_plain = entry.compute.is_some() && entry.size.is_some() && entry.invocations.is_none();
    if !is_plain || desc.shape != Shape::D2 {
        return refuse(
            &place,
            "a list of `iterations` is for a 2D compute image with a `size`, and no `invocations`",
        );
    }
    if rounds.len() > MAX_RUNGS || !rounds.iter().all(|count| ITERATIONS.contains(count)) {
        let message = format!("a list of `iterations` has up to {MAX_RUNGS} numbers, from 1 up");
        return refuse(&place, message);
    }
    let refines = entry.refine.as_ref().is_some_and(|it| *it.get_ref());
    Ok((repeat, Some(Ladder { rounds, refines })))
}

/// Passes that take turns climb together, and only in a bake.
pub fn check(scene: &Scene, group: &Group) -> Loaded<()> {
    let climb = |name: &String| {
        let image = scene.images.get(name)?;
        Some((image.ladder.as_ref()?, image.desc.size, image.draft))
    };
    let Some(name) = group.writes().find(|name| climb(name).is_some()) else {
        return Ok(());
    };
    let place = &scene.images[name].place;
    if let Some(other) = group.writes().find(|other| climb(other) != climb(name)) {
        return refuse(
            place,
            format!(
                "`{name}` and `{other}` take turns from coarse to fine: give both the same `iterations`, `size`, `draft` and `refine`"
            ),
        );
    }
    if group.cadence != Cadence::OnChange {
        return refuse(
            place,
            format!(
                "`{name}` has a list of `iterations`, so it must be a bake: it cannot read what changes in every frame"
            ),
        );
    }
    Ok(())
}
