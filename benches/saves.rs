//! Times a save to its pixels, for each shader in a folder: `cargo bench --bench saves -- FOLDER`.
//!
//! It takes the shaders that have `mainImage` or write `gl_FragColor`, and edits only copies. Our own share is the
//! time from noticing the save to handing over the new scene, less shaderc, the validator and the driver.
//! The rest is the first draw, in which a software driver does most of its compile, and presenting it.

#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;
#[allow(dead_code)]
mod timing;

use std::{env, fs};

use support::*;
use timing::{percentile, time_until};

const SAVES: usize = 3;

/// In milliseconds.
struct Save {
    whole: f64,
    own: f64,
}

fn main() {
    let Some(folder) = env::args().skip(1).find(|word| !word.starts_with("--")) else {
        return println!(
            "saves: name a folder of shaders, as in `cargo bench --bench saves -- FOLDER`"
        );
    };
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();

    println!("| shader | save to pixels, ms | our own share |\n|---|--:|--:|");
    let mut all = Vec::new();
    for path in paths {
        let name = path.file_name().unwrap().display();
        let text = fs::read_to_string(&path).ok();
        let Some(saves) = text.and_then(|text| time_saves(&text)) else {
            println!("| {name} | not a shader that this can edit | |");
            continue;
        };
        print_row(&name.to_string(), &saves, 50);
        all.extend(saves);
    }
    assert!(!all.is_empty(), "{folder} has no shader to time");
    for percent in [50, 90] {
        print_row(&format!("p{percent} of {} saves", all.len()), &all, percent);
    }
}

fn print_row(name: &str, saves: &[Save], percent: usize) {
    let of = |part: fn(&Save) -> f64| percentile(&Vec::from_iter(saves.iter().map(part)), percent);
    let (whole, own) = (of(|save| save.whole), of(|save| save.own));
    println!("| {name} | {whole:.0} | {own:.1} |");
}

fn time_saves(shader: &str) -> Option<Vec<Save>> {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", marked(shader, GREEN)?);
    sandbox.run("check a.frag").status.success().then_some(())?;
    let mut window =
        Desktop::new().open(&mut sandbox.command("a.frag --size 640x480 --no-overlay"));
    window.turns(GREEN);
    window.press("space");
    let save = |color: [u8; 3]| {
        window.program.falls_asleep();
        let edited = marked(shader, color).unwrap();
        let has_mark = || window.look_at([639, 0], [1, 1]).unwrap().is([0, 0], color);
        let whole = time_until(|| sandbox.write("a.frag", edited), has_mark);
        let line = window.program.hear("reloaded");
        let after = |words: &str| {
            let number = line.split_once(words).unwrap().1.split([' ', ',']).next();
            number.unwrap().parse::<f64>().unwrap()
        };
        let own = after(" in ") - after(" validator ") - after(" driver ");
        Save { whole, own }
    };
    Some(
        [RED, BLUE]
            .into_iter()
            .cycle()
            .take(SAVES)
            .map(save)
            .collect(),
    )
}

/// The shader with a strip of `color` at its right. No run has used its edge, so that no cache answers.
fn marked(shader: &str, [r, g, b]: [u8; 3]) -> Option<String> {
    let edge = 630.0 + 5.0 * fastrand::f32();
    let color = format!("vec4(vec3({r}, {g}, {b}) / 255.0, 1.0)");
    let (entry, wrapper) = if shader.contains("mainImage") {
        let body = format!("edited(o_, p_); if (p_.x > {edge:?}) o_ = {color};");
        (
            "mainImage",
            format!("void mainImage(out vec4 o_, vec2 p_) {{ {body} }}"),
        )
    } else if shader.contains("gl_FragColor") {
        let body = format!("edited(); if (gl_FragCoord.x > {edge:?}) gl_FragColor = {color};");
        ("main", format!("void main() {{ {body} }}"))
    } else {
        return None;
    };
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let renamed = shader.split_inclusive(|it| !is_in_word(it)).map(|piece| {
        match piece.trim_end_matches(|it| !is_in_word(it)) == entry {
            true => piece.replace(entry, "edited"),
            false => piece.to_owned(),
        }
    });
    Some(format!("{}\n{wrapper}\n", String::from_iter(renamed)))
}
