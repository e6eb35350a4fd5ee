//! Follows the tutorials, and compares each step with the picture that it shows.

use std::env;
use std::path::Path;

use crate::support::*;

/// With this set, the pictures are written instead.
const REDRAW: &str = "VKMARBLE_REDRAW_TUTORIAL";

#[test]
fn each_step_gives_its_picture_and_the_last_but_one_is_the_marble() {
    let sandbox = Sandbox::new();
    let pictures = follow(&sandbox, include_str!("../../docs/tutorial.md"), "stone");
    assert_eq!(pictures.len(), 7);
    assert!(pictures[5].difference(&sandbox.render("--size 400x300")) < 0.1);
}

#[test]
fn a_blank_scene_becomes_a_textured_model_in_blender() {
    let sandbox = Sandbox::new();
    let text = include_str!("../../docs/tutorial-material.md");
    assert_eq!(follow(&sandbox, text, "terrazzo").len(), 4);
    let glb = Glb::open(sandbox.path("terrazzo.glb"));
    assert!(glb.material(glb.objects()[0])["normalTexture"].is_object());
}

/// Makes the scene in `folder` as `text` says, and gives its pictures.
fn follow(sandbox: &Sandbox, text: &str, folder: &str) -> Vec<Picture> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let (mut file, mut pictures) = (String::new(), Vec::new());
    // Prose and code take turns. The prose names the file before its code, and shows the result after.
    for (index, part) in text.split("```").enumerate() {
        if index % 2 == 0 {
            if let Some(name) = part
                .split(['(', ')'])
                .find(|name| name.starts_with("pictures/"))
            {
                let (picture, levels) = match name.contains("blender") {
                    true => (Picture::open(sandbox.path("blender.png")), 3.0),
                    false => (sandbox.render(&format!("{folder} --size 400x300")), 0.5),
                };
                if env::var_os(REDRAW).is_some() {
                    picture.0.save(docs.join(name)).unwrap();
                }
                assert!(
                    picture.difference(&Picture::open(docs.join(name))) < levels,
                    "{name}"
                );
                pictures.push(picture);
            }
            file = part
                .split('`')
                .rfind(|name| name.starts_with(&format!("{folder}/")))
                .map_or(file, str::to_owned);
            continue;
        }
        match part.split_once('\n').unwrap() {
            ("diff", lines) => {
                let without = |sign| {
                    lines
                        .lines()
                        .filter(|line| !line.starts_with(sign))
                        .map(|line| format!("{}\n", &line[1..]))
                        .collect::<String>()
                };
                sandbox.edit(&file, &without('+'), &without('-'));
            }
            ("sh", lines) => {
                for line in lines.lines() {
                    match line.strip_prefix("vkmarble ") {
                        Some(arguments) => sandbox.run(arguments).succeeded(),
                        None => Outcome::of(&mut sandbox.shell(line)).succeeded(),
                    };
                }
            }
            (_, text) => sandbox.write(&file, text),
        }
    }
    pictures
}
