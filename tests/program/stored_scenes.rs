//! Scenes that an earlier version wrote keep their pictures.
//!
//! `tests/data/stored` holds the folders as `new` wrote them at commit 2bc3a2d, with their common
//! copy of the library, and the pictures which that version rendered. Never bring them up to date.

use std::process::Command;

use crate::support::{Outcome, Picture, Sandbox};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/stored");

/// A pixel that is off by more than this is an outlier.
const OUTLIER_LEVELS: u8 = 8;

/// Versions of lavapipe round differently, and so disagree about some pixels.
struct Tolerance {
    mean_levels: f64,
    outliers: usize,
}

const USUAL: Tolerance = Tolerance {
    mean_levels: 0.2,
    outliers: 30,
};

/// For a terrain whose detail is finer than a pixel.
const FINE_DETAIL: Tolerance = Tolerance {
    mean_levels: 0.8,
    outliers: 200,
};

struct StoredScene {
    sandbox: Sandbox,
    tolerance: Tolerance,
}

impl StoredScene {
    fn new(name: &str, tolerance: Tolerance) -> Self {
        let sandbox = Sandbox::new();
        for (from, to) in [(name, "s"), ("vkmarble", "s/vkmarble")] {
            let mut copy = Command::new("cp");
            copy.args(["-r", &format!("{STORED}/{from}")]);
            Outcome::of(copy.arg(sandbox.path(to))).succeeded();
        }
        Self { sandbox, tolerance }
    }

    /// How the scene's picture differs from the stored one, if by more than rounding explains.
    fn change(&self, picture: &str, options: &str) -> Option<String> {
        let stored = Picture::open(format!("{STORED}/pictures/{picture}.png"));
        let rendered = self.sandbox.render(&format!("s --size 96x72 {options}"));
        let mean = rendered.difference(&stored);
        let pairs = rendered.0.pixels().zip(stored.0.pixels());
        let outliers = pairs
            .filter(|(a, b)| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > OUTLIER_LEVELS))
            .count();
        (mean > self.tolerance.mean_levels || outliers > self.tolerance.outliers)
            .then(|| format!("a mean of {mean:.2} levels, and {outliers} outliers"))
    }

    #[track_caller]
    fn keeps(&self, picture: &str, options: &str) {
        assert_eq!(self.change(picture, options), None, "{picture} has changed");
    }

    /// Shows that the tolerance is tight enough to notice `options`.
    #[track_caller]
    fn loses(&self, picture: &str, options: &str) {
        assert!(self.change(picture, options).is_some(), "{options} passed");
    }
}

#[test]
fn marble_keeps_its_pictures() {
    let scene = StoredScene::new("marble", USUAL);
    scene.keeps("marble", "");
    scene.keeps("marble-verde", "--preset verde");
    scene.loses("marble-verde", "--preset verde --set turbulence=20.2");
}

#[test]
fn a_material_in_an_old_folder_is_lit_as_in_a_new_one() {
    let sandbox = StoredScene::new("wobble", USUAL).sandbox;
    let scene = "[mesh.m]\nsphere = { divisions = 2 }\n[[draw]]\nmesh = \"m\"\nvertex = \"m.vert\"\nfragment = \"m.frag\"\n";
    let vertex = "#include <vkmarble/surface.glsl>\nin vec3 position;\nin vec3 normal;\nvoid main() { emit_surface(0.8 * position, normal); }";
    let fragment = "#include <vkmarble/material.glsl>\nMaterial material(Point point) { return default_material(); }";
    let [old, new] = ["s", "new"].map(|folder| {
        sandbox.write(&format!("{folder}/scene.toml"), scene);
        sandbox.write(&format!("{folder}/m.vert"), vertex);
        sandbox.write(&format!("{folder}/m.frag"), fragment);
        sandbox.render(&format!("{folder} --size 32x24"))
    });
    assert!(old == new);
    sandbox.export_glb("s --size 16");
}

#[test]
fn wobble_keeps_its_pictures() {
    let scene = StoredScene::new("wobble", USUAL);
    scene.keeps("wobble", "--time 2.5");
    scene.keeps("wobble-marble", "--view marble --preset droplet");
    scene.loses("wobble", "--time 2.55");
}

#[test]
fn planet_keeps_its_pictures() {
    let scene = StoredScene::new("planet", USUAL);
    scene.keeps("planet", "");
    scene.keeps("planet-map", "--view map --preset ice_age");
    scene.keeps("planet-level", "--view level");
    scene.loses("planet-level", "--view level --set relief=1.02");
}

#[test]
fn snow_keeps_its_pictures() {
    let scene = StoredScene::new("snow", FINE_DETAIL);
    scene.keeps("snow", "");
    scene.keeps("snow-transition", "--view transition");
    scene.keeps("snow-block", "--view block --preset summer");
    scene.loses("snow", "--set sun_elevation=21");
}

#[test]
fn a_scene_of_the_other_features_keeps_its_pictures() {
    let scene = StoredScene::new("features", USUAL);
    scene.keeps("features", "");
    scene.keeps("features-later", "--time 2.5");
    scene.keeps("features-meshes", "--view meshes");
    let warm = "--view meshes --preset warm --time 2.5";
    scene.keeps("features-meshes-warm", warm);
    scene.keeps("features-model", "--view model");
    scene.keeps("features-toy", "--view toy --time 2.5");
    scene.loses("features", "--time 0.1");
    scene.loses("features-meshes", "--view meshes --set opacity=0.44");
}
