//! Follows `docs/tutorial.md`, and compares each step with the picture that it shows.

use std::env;
use std::path::Path;

use crate::support::*;

/// With this set, the pictures are written instead.
const REDRAW: &str = "VKMARBLE_REDRAW_TUTORIAL";

#[test]
fn each_step_gives_its_picture_and_the_last_but_one_is_the_marble() {
    let (sandbox, docs) = (
        Sandbox::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"),
    );
    let (mut file, mut pictures) = (String::new(), Vec::new());
    // Prose and code take turns. The prose names the file before its code, and shows the result after.
    for (index, part) in include_str!("../../docs/tutorial.md")
        .split("```")
        .enumerate()
    {
        if index % 2 == 0 {
            if let Some(name) = part
                .split(['(', ')'])
                .find(|name| name.starts_with("pictures/"))
            {
                let picture = sandbox.render("stone --size 400x300");
                if env::var_os(REDRAW).is_some() {
                    picture.0.save(docs.join(name)).unwrap();
                }
                assert!(
                    picture.difference(&Picture::open(docs.join(name))) < 0.5,
                    "{name}"
                );
                pictures.push(picture);
            }
            file = part
                .split('`')
                .rfind(|name| name.starts_with("stone/"))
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
                for arguments in lines
                    .lines()
                    .filter_map(|line| line.strip_prefix("vkmarble "))
                {
                    sandbox.run(arguments).succeeded();
                }
            }
            (_, text) => sandbox.write(&file, text),
        }
    }
    assert_eq!(pictures.len(), 7);
    assert!(pictures[5].difference(&sandbox.render("--size 400x300")) < 0.1);
}
