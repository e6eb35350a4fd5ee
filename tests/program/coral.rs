//! The coral scene: a simulation that grows, and that a click wounds.

use crate::support::*;

const SIDE: usize = 320;

/// Whether polyps live in each texel of the colony. `scene` may have options after it.
fn polyps(sandbox: &Sandbox, scene: &str) -> Vec<bool> {
    sandbox.validate(&format!("export {scene} colony -o colony.exr"));
    let colony = image::open(sandbox.path("colony.exr"))
        .unwrap()
        .into_rgb32f();
    assert_eq!(colony.pixels().len(), SIDE * SIDE);
    assert!(colony.iter().all(|amount| (0.0..=1.0).contains(amount)));
    colony.pixels().map(|texel| texel[1] > 0.2).collect()
}

/// The part of the texels around the boulder's top that have polyps.
fn cover_at_top(polyps: &[bool]) -> f64 {
    let middle = SIDE / 2 - 10..SIDE / 2 + 10;
    let rows = polyps.chunks(SIDE).skip(middle.start).take(middle.len());
    let alive = rows.flat_map(|row| &row[middle.clone()]).filter(|&&is| is);
    alive.count() as f64 / middle.len().pow(2) as f64
}

fn is_ridge([red, _, blue, _]: [u8; 4]) -> bool {
    red > blue.saturating_add(40)
}

#[test]
fn the_first_frame_has_a_colony_that_then_grows() {
    let sandbox = Sandbox::new();
    let alive = |scene| polyps(&sandbox, scene).iter().filter(|&&is| is).count();
    let (first, later) = (alive("coral"), alive("coral --frame 60"));
    assert!(first > SIDE * SIDE / 4, "{first}");
    assert!(later > first + first / 20, "{first}, then {later}");

    let picture = sandbox.render("coral --size 161x91");
    assert!(picture.count(is_ridge) > 161 * 91 / 20);
}

#[test]
fn a_wound_is_bare_and_then_heals() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from coral").succeeded();
    let cover = |frame: u32| {
        let scene = format!("s --set touch=0,0.7,0 --set wound_size=0.22 --frame {frame}");
        cover_at_top(&polyps(&sandbox, &scene))
    };
    assert!(
        cover(0) > 0.3,
        "a click from before the start has left a wound"
    );

    // Without this line, that click counts as a new one.
    sandbox.edit("s/wound.comp", "wound[0].click = touch;", "{}");
    assert_eq!(cover(0), 0.0);
    assert!(cover(150) > 0.3);
}

#[test]
fn a_click_in_the_window_scrapes_the_coral_under_it() {
    let sandbox = Sandbox::new();
    let options = "--size 240x180 --no-overlay --set wound_size=0.6";
    let window = Window::open(&sandbox, &format!("coral {options}"));
    let ridges_around = |picture: &Picture| {
        let patch = image::imageops::crop_imm(&picture.0, 85, 70, 30, 30);
        Picture(patch.to_image()).count(is_ridge)
    };
    window.sees("ridges", |seen| ridges_around(seen) > 200);
    window.click([100, 85]);
    window.sees("bare rock amid ridges", |seen| {
        ridges_around(seen) == 0 && seen.count(is_ridge) > 500
    });
    window.quit();
}
