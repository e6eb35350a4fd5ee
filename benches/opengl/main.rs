//! Times a full-screen frame against Mesa's OpenGL, which has the same rasteriser as lavapipe:
//! `cargo bench --bench opengl [-- FILTER]`.

#[allow(dead_code, unused_imports)]
#[path = "../../tests/program/support/mod.rs"]
mod support;

#[path = "../filter/mod.rs"]
mod filter;

use std::process::Command;

use support::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/opengl");
const TURNS: usize = 5;

fn main() {
    let sandbox = Sandbox::new();
    println!("| shader | vkmarble | OpenGL | ratio |\n|---|--:|--:|--:|");
    for (name, frames) in [("cheap", 200), ("middling", 60), ("dear", 8)] {
        if !filter::wants(name) {
            continue;
        }
        let shader = format!("{FOLDER}/{name}.frag");
        let mut profile =
            sandbox.command(&format!("profile --size 1280x720 --frames {frames} --json"));
        profile.arg(&shader);
        let mut peer = Command::new("python3");
        peer.args([
            &format!("{FOLDER}/peer.py"),
            &shader,
            "1280",
            "720",
            &frames.to_string(),
        ]);

        let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
        for _ in 0..TURNS {
            let report: serde_json::Value =
                serde_json::from_str(&Outcome::of(&mut profile).succeeded().stdout).unwrap();
            ours = ours.min(report["timings"]["frame"]["p50"].as_f64().unwrap());
            theirs = theirs.min(
                Outcome::of(&mut peer)
                    .succeeded()
                    .stdout
                    .trim()
                    .parse()
                    .unwrap(),
            );
        }
        println!(
            "| {name} | {ours:.2} | {theirs:.2} | {:.2}x |",
            ours / theirs
        );
    }
}
