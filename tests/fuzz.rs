//! Damaged scenes and values go through the parsers, which must answer and never panic.
//!
//! `VKMARBLE_FUZZ_ROUNDS=1000000 cargo test --test fuzz` makes a long run of it.

use std::{env, fs};

use fastrand::Rng;
use tempfile::TempDir;
use vkmarble::scene::{Choices, Literal, Loader, Moment, Scene, Source};

const MANIFEST: &str = r##"format = 1
background = "#102030"
image.noise = { size = [4, 4, 4], perlin = { scale = 0.5, octaves = 2 }, wrap = "clamp" }
image.field = { size = 8, compute = "field.comp", draft = 2 }
mesh.ring.torus = { inner = 0.4, latitudes = 3 }
mesh.land.contour = { image = "field", tolerance = [0.5, 1] }
instances.many = { image = "field", meshes = ["ring", "land"] }
view.near = { distance = 2, rotate = [1, 2, 3] }
draw = [{ mesh = "ring", fragment = "a.frag", views = ["near"] }, { instances = "many", fragment = "a.frag" }]
values = { level = 2, tint = [1, 0, 0] }
preset.one = { stage = "b", site = "1,2" }
"##;
const FIELD: &str =
    "layout(local_size_x = 1) in; layout(binding = 1, rgba32f) uniform writeonly image3D field;
void main() { imageStore(field, ivec3(0), vec4(0)); }";
const FRAGMENT: &str = "#include \"block.glsl\"\n#include <vkmarble/color.glsl>
layout(location = 0) out vec4 color; void main() { color = vec4(tint * level, stage) + site.x; }";
const BLOCK: &str = "layout(push_constant) uniform P {
    float level; // How high. @range(1, 40) @default(4)
    vec3 tint;   // @color @default(#ff8800)
    uint stage;  // @choices(a, b, c) @default(c)
    vec2 site;   // @pick @default(1, -2e3)
    bvec2 flags; // @default(true, 0)
};";
const SNIPPETS: [&str; 28] = [
    "",
    "@",
    "(",
    ")",
    ",",
    "#",
    "\"",
    "\n",
    "é",
    "影",
    "\0",
    "\u{a0}",
    "-",
    ".",
    "[",
    "]",
    "{",
    "}",
    "=",
    "0",
    "1e999",
    "nan",
    "4294967296",
    "../",
    "@color",
    "@choices()",
    "@default(",
    "#include \"a.frag\"",
];

fn rounds() -> usize {
    env::var("VKMARBLE_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap())
}

fn damaged(text: &str, random: &mut Rng) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..random.usize(1..4) {
        let mut span = || {
            let start = random.usize(..=chars.len());
            start..(start + random.usize(..6)).min(chars.len())
        };
        let (old, copied) = (span(), chars[span()].to_vec());
        let new = if random.bool() {
            copied
        } else {
            random.choice(SNIPPETS).unwrap().chars().collect()
        };
        chars.splice(old, new);
    }
    chars.into_iter().collect()
}

/// Every value must survive being written and read again, as saving it does.
fn exercise(scene: &Scene, choices: &Choices) {
    let values = scene.values(choices);
    for (parameter, value) in scene.parameters.iter().zip(values.iter()) {
        let literal = parameter.literal(value);
        assert_eq!(
            parameter.parse(&literal).ok(),
            Some(*value),
            "{literal} with {:?}",
            parameter.hints
        );
    }
    scene.groups_behind(&Choices::default(), true, None);
    for draw in &scene.draws {
        scene.push_constants(&draw.shaders, &values, &Moment::at(0.0));
    }
}

#[test]
fn a_damaged_scene_loads_or_gets_an_error_with_a_line_and_so_does_a_damaged_value() {
    let (folder, mut loader, mut random) =
        (TempDir::new().unwrap(), Loader::new(), Rng::with_seed(8));
    let files = [
        ("scene.toml", MANIFEST),
        ("block.glsl", BLOCK),
        ("a.frag", FRAGMENT),
        ("field.comp", FIELD),
    ];
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    files.iter().for_each(|(name, text)| write(name, text));
    let source = Source::folder(folder.path());
    let whole = loader.load(&source, &|_| {}).unwrap();

    let mut loaded = 0;
    for round in 0..rounds() {
        let (name, text) = files[round % 3];
        let broken = damaged(text, &mut random);
        write(name, &broken);
        match loader.load(&source, &|_| {}) {
            Ok(scene) => {
                exercise(
                    &scene,
                    &Choices {
                        preset: Some("one".into()),
                        ..Choices::default()
                    },
                );
                loaded += 1;
            }
            Err(errors) => assert!(errors.0[0].place.is_some(), "{errors}\n{broken}"),
        }
        write(name, text);

        let parameter = random.choice(&whole.parameters).unwrap();
        let text = damaged(
            random
                .choice(["4", "#ff8800", "1,2,3", "b", "true,0", "-1e3,2"])
                .unwrap(),
            &mut random,
        );
        let choices = Choices {
            values: [(parameter.name.clone(), Literal(text))].into(),
            ..Choices::default()
        };
        if whole.check(&choices).is_ok() {
            exercise(&whole, &choices);
        }
    }
    assert!(
        loaded > rounds() / 50,
        "the damage is too heavy to reach the later checks"
    );
}
