//! Reading the `[view.NAME]` tables.

use indexmap::IndexMap;
use toml::Spanned;

use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, GroundEntry, ViewEntry};
use crate::scene::{Camera, CameraChoices, Ground, Image, Turning, View};
use crate::texels::Shape;

pub fn load(
    spanned: &Spanned<ViewEntry>,
    images: &IndexMap<String, Image>,
    document: &Document,
) -> Loaded<View> {
    let (entry, place) = (spanned.get_ref(), document.place(spanned));
    let choices = CameraChoices {
        rotate: entry.rotate,
        distance: entry.distance,
        spin: entry.spin,
    };
    if let Err(error) = choices.check() {
        return refuse(&place, error.to_string());
    }
    let mut camera = choices.over(Camera::default());
    if let Some(min_distance) = entry.min_distance {
        let allowed = camera.min_distance..=camera.distance;
        if !allowed.contains(&min_distance) {
            let (least, most) = allowed.into_inner();
            let message = format!("`min_distance` must be from {least} to the distance, {most}");
            return refuse(&place, message);
        }
        camera.min_distance = min_distance;
    }
    camera.turning = match (entry.turn, &entry.ground) {
        (Some(Turning::Trackball), Some(_)) => {
            let message = "a trackball would roll the `ground`: leave `turn` out";
            return refuse(&place, message);
        }
        (Some(turning), _) => turning,
        (None, Some(_)) => Turning::Turntable,
        (None, None) => Turning::Trackball,
    };
    let ground = match &entry.ground {
        Some(ground) => Some(load_ground(ground, images, document)?),
        None => None,
    };
    Ok(View { camera, ground })
}

fn load_ground(
    entry: &GroundEntry,
    images: &IndexMap<String, Image>,
    document: &Document,
) -> Loaded<Ground> {
    let (name, image) = document.find("image", &entry.image, images)?;
    let ground = Ground {
        image: name,
        size: entry.size.unwrap_or(2.0),
        scale: entry.scale.unwrap_or(1.0),
        clearance: entry.clearance.unwrap_or(0.02),
    };
    let problem = if image.desc.shape != Shape::D2 {
        "the ground's `image` must be 2D"
    } else if !(ground.size.is_finite() && ground.size > 0.0) {
        "the ground's `size` must be a number above 0"
    } else if !ground.scale.is_finite() {
        "the ground's `scale` must be a finite number"
    } else if !(ground.clearance.is_finite() && ground.clearance >= 0.0) {
        "the ground's `clearance` must be a number from 0 up"
    } else {
        return Ok(ground);
    };
    refuse(&document.place(&entry.image), problem)
}
