//! The sparks scene: particles in a buffer, and the passes that develop their light.

use glam::Vec3;

use crate::support::*;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Spark {
    position: [f32; 3],
    age: f32,
    velocity: [f32; 3],
    time: f32,
}

impl Spark {
    fn distance(&self, other: &Self) -> f32 {
        Vec3::from(self.position).distance(other.position.into())
    }
}

fn sparks(sandbox: &Sandbox, options: &str) -> Vec<Spark> {
    sandbox.validate(&format!("export sparks sparks -o sparks.raw {options}"));
    bytemuck::pod_collect_to_vec(&sandbox.read("sparks.raw"))
}

fn median_distance(these: &[Spark], those: &[Spark]) -> f32 {
    let pairs = these.iter().zip(those);
    let mut distances: Vec<f32> = pairs.map(|(a, b)| a.distance(b)).collect();
    distances.sort_by(f32::total_cmp);
    distances[distances.len() / 2]
}

#[test]
fn sparks_of_every_age_stay_finite_and_near_the_ring() {
    let sandbox = Sandbox::new();
    for options in [
        "",
        "--frame 20 --fps 4",
        "--preset galaxy --time 80000 --frame 2",
    ] {
        let sparks = sparks(&sandbox, options);
        assert_eq!(sparks.len(), 100_000);
        let mut tenths = [0; 10];
        for spark in sparks {
            assert!(Vec3::from(spark.position).length() < 5.0, "{options}");
            assert!(Vec3::from(spark.velocity).length() < 5.0, "{options}");
            tenths[(spark.age * 10.0) as usize] += 1;
        }
        assert!(tenths.iter().all(|&count| count > 9_000), "{tenths:?}");
    }
}

#[test]
fn the_paths_hardly_depend_on_the_frame_rate() {
    let sandbox = Sandbox::new();
    let fast = sparks(&sandbox, "--frame 30 --fps 60");
    let slow = sparks(&sandbox, "--frame 2 --fps 4");
    assert!(median_distance(&fast, &sparks(&sandbox, "")) > 0.2);
    assert!(median_distance(&fast, &slow) < 0.01);
}

#[test]
fn bloom_spreads_light_and_tone_mapping_keeps_it_from_clipping() {
    let sandbox = Sandbox::new();
    let render = |options| sandbox.render(&format!("sparks --size 161x91 {options}"));
    let is_lit = |[red, ..]: [u8; 4]| red > 30;
    let is_clipped = |[red, ..]: [u8; 4]| red == u8::MAX;

    let usual = render("");
    let sharp = render("--set bloom=0");
    assert!(sharp.count(is_lit) > 1_000);
    assert!(usual.count(is_lit) > sharp.count(is_lit) * 6 / 5);

    let raw = render("--set tone_mapping=false");
    assert!(raw.count(is_clipped) > 100 + 3 * usual.count(is_clipped));
}
