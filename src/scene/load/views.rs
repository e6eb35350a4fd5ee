//! Reading the `[view.NAME]` tables.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use glam::Quat;
use indexmap::IndexMap;

use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, GroundEntry, ViewEntry};
use crate::scene::spanned::Spanned;
use crate::scene::{Camera, CameraChoices, Ground, Image, Turning, View};
use crate::texels::Shape;

/// A walker's defaults: a share of the ground's side, and degrees.
const EYE_HEIGHT: f32 = 0.0015;
const WALKING_FOV: f32 = 60.0;

const METRES: RangeInclusive<f64> = 1e-6..=1e9;

pub fn load(
    spanned: &Spanned<ViewEntry>,
    images: &IndexMap<String, Image>,
    document: &Document,
) -> Loaded<View> {
    load_over(View::default(), spanned, images, document)
}

/// `base`, changed wherever the table says anything.
pub fn load_over(
    base: View,
    spanned: &Spanned<ViewEntry>,
    images: &IndexMap<String, Image>,
    document: &Document,
) -> Loaded<View> {
    let entry = spanned.get_ref();
    let ground = match &entry.ground {
        Some(ground) => Some(load_ground(ground, entry, images, document)?),
        None => base.ground,
    };
    if entry.metres.is_some_and(|metres| !METRES.contains(&metres)) {
        let message = format!(
            "`metres` must be from {:e} to {:e}",
            METRES.start(),
            METRES.end()
        );
        return refuse(&document.place(spanned), message);
    }
    match camera(base.camera, entry, ground.as_ref()) {
        Ok(camera) => Ok(View {
            camera,
            ground,
            metres: entry.metres.or(base.metres),
        }),
        Err(error) => refuse(&document.place(spanned), error.to_string()),
    }
}

fn camera(base: Camera, entry: &ViewEntry, ground: Option<&Ground>) -> Result<Camera> {
    let turned = |turning| Camera { turning, ..base };
    let start = match (entry.turn, ground) {
        (Some(Turning::Walk), Some(ground)) => walker(entry, ground)?,
        (Some(Turning::Walk), None) => bail!("`turn = \"walk\"` needs a `ground` to walk on"),
        (Some(Turning::Trackball), Some(_)) => {
            bail!("a trackball would roll the `ground`: leave `turn` out")
        }
        (Some(turning), _) => turned(turning),
        (None, Some(_)) => turned(Turning::Turntable),
        (None, None) => base,
    };
    let marks_start = entry.ground.as_ref().is_some_and(|it| it.marks_start);
    ensure!(
        start.walks() || (entry.eye_height.is_none() && !marks_start),
        "`eye_height` and `marks_start` are for a view with `turn = \"walk\"`"
    );
    let choices = CameraChoices {
        rotate: entry.rotate,
        target: entry.target,
        distance: entry.distance,
        fov: entry.fov,
        spin: entry.spin,
        turn: None,
    };
    choices.check()?;
    let camera = choices.over(start);
    let (least, most) = (*Camera::DISTANCES.start(), camera.distance);
    ensure!(
        (entry.min_distance).is_none_or(|distance| (least..=most).contains(&distance)),
        "`min_distance` must be from {least} to the distance, {most}"
    );
    ensure!(
        (entry.speed).is_none_or(|speed| speed > 0.0 && speed <= Camera::REACH),
        "`speed` must be above 0, and at most {}",
        Camera::REACH
    );
    Ok(Camera {
        min_distance: entry.min_distance.or(camera.min_distance),
        speed: entry.speed.or(camera.speed),
        ..camera
    })
}

fn walker(entry: &ViewEntry, ground: &Ground) -> Result<Camera> {
    let clearance = entry.ground.as_ref().and_then(|it| it.clearance);
    ensure!(
        entry
            .distance
            .or(entry.min_distance)
            .or(clearance)
            .is_none(),
        "a walking view has `eye_height` in place of `distance`, `min_distance` and `clearance`"
    );
    let (least, most) = Camera::DISTANCES.into_inner();
    let usual = (EYE_HEIGHT * ground.size).clamp(least, most);
    let eye_height = entry.eye_height.unwrap_or(usual);
    ensure!(
        Camera::DISTANCES.contains(&eye_height),
        "`eye_height` must be from {least} to {most}"
    );
    Ok(Camera {
        rotation: Quat::IDENTITY,
        distance: eye_height,
        fov: WALKING_FOV,
        turning: Turning::Walk,
        ..Camera::default()
    })
}

fn load_ground(
    entry: &GroundEntry,
    view: &ViewEntry,
    images: &IndexMap<String, Image>,
    document: &Document,
) -> Loaded<Ground> {
    let (name, image) = document.find("image", &entry.image, images)?;
    let walks = view.turn == Some(Turning::Walk);
    let ground = Ground {
        image: name,
        size: entry.size.unwrap_or(2.0),
        scale: entry.scale.unwrap_or(1.0),
        clearance: entry.clearance.unwrap_or(if walks { 0.0 } else { 0.02 }),
        marks_start: entry.marks_start && view.target.is_none(),
    };
    let problem = if image.desc.shape != Shape::D2 {
        "the ground's `image` must be 2D"
    } else if !(ground.size.is_finite() && ground.size > 0.0) {
        "the ground's `size` must be a number above 0"
    } else if !ground.scale.is_finite() {
        "the ground's `scale` must be a finite number"
    } else if !(ground.clearance.is_finite() && ground.clearance >= 0.0) {
        "the ground's `clearance` must be a number from 0 up"
    } else if entry.marks_start && image.desc.format.channels() < 2 {
        "`marks_start` needs an image with a second channel"
    } else {
        return Ok(ground);
    };
    refuse(&document.place(&entry.image), problem)
}
