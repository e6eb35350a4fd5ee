//! Damaged scenes and values go through the parsers, which must answer and never panic. A damaged
//! shader that still compiles must take each of the debugger's probes.
//!
//! `VKMARBLE_FUZZ_ROUNDS=1000000 cargo test --test fuzz` makes a long run of it.

use std::collections::HashSet;
use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use tempfile::TempDir;
use vkmarble::scene::{Choices, Literal, Loader, Moment, Scene, Source};
use vkmarble_glsl::probe::{Counter, NanFinder, Probe, Processor, Tracer, Watch, Watcher};
use vkmarble_glsl::{Diagnostics, Executable, Shader, Stage, Workarounds};

const SEEDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/seeds");
const STUDIO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/lib/studio");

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

/// Puts one of the text's words, numbers or lines in the place of another. That often still compiles.
fn rearranged(text: &str, random: &mut Rng) -> String {
    if random.u8(..4) == 0 {
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let (old, new) = (random.usize(..lines.len()), random.usize(..lines.len()));
        lines.splice(old..old + random.usize(..2), [lines[new]]);
        return lines.concat();
    }
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let words = text
        .as_bytes()
        .chunk_by(|a, b| is_in_word(a) == is_in_word(b));
    let mut words = Vec::from_iter(words);
    let old = random.usize(..words.len());
    let class = |word: &[u8]| (is_in_word(&word[0]), word[0].is_ascii_digit());
    let extremes = ["0", "1", "65536", "2147483647", "4294967295"].map(str::as_bytes);
    let alike = words.iter().copied().chain(extremes);
    let alike = Vec::from_iter(alike.filter(|word| class(word) == class(words[old])));
    words[old] = random.choice(alike).unwrap();
    String::from_utf8(words.concat()).unwrap()
}

/// Each probe validates its own SPIR-V, and so does the rewrite for the driver.
fn instrument(shader: &Shader, random: &mut Rng) -> Result<(), Diagnostics> {
    let mut probes: Vec<Box<dyn Probe>> = vec![Box::new(Counter::new(shader, Processor::Gpu)?)];
    if shader.stage != Stage::Vertex {
        let finder = NanFinder::new(shader)?;
        let origins = Vec::from_iter(finder.origins.iter().take(8));
        probes.push(Box::new(Tracer::of_origins(shader, &origins)?));
        probes.push(Box::new(finder));
        probes.push(Box::new(Tracer::new(shader)?));
        let watch = Watch {
            file: shader.path.clone(),
            line: random.u32(2..20),
            name: None,
        };
        if let Some(watcher) = Watcher::new(shader, &watch)? {
            probes.push(Box::new(watcher));
        }
    }
    Executable::new(random.choice(&probes).unwrap().shader(), Workarounds::ALL).map(drop)
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Damages `files` in turn, and loads `scene` each time. Both count from `folder`.
fn fuzz(folder: &Path, scene: &str, files: &[&str], rounds: usize) {
    let (mut loader, mut random) = (Loader::new(), Rng::with_seed(17));
    let source = Source {
        studio: true,
        ..Source::find(&folder.join(scene)).unwrap()
    };
    let whole = loader.load(&source, &|_| {}).unwrap();
    let mut seen = HashSet::<Vec<u32>>::from_iter(whole.shaders().map(|it| it.spirv.clone()));
    let mut loaded = 0;
    for file in files.iter().cycle().take(rounds) {
        let path = folder.join(file);
        let text = fs::read_to_string(&path).unwrap();
        let broken = [damaged, rearranged, rearranged][random.usize(..3)](&text, &mut random);
        fs::write(&path, &broken).unwrap();
        match loader.load(&source, &|_| {}) {
            Ok(scene) => {
                exercise(&scene, &Choices::default());
                for shader in scene.shaders().filter(|it| seen.insert(it.spirv.clone())) {
                    let outcome = instrument(shader, &mut random);
                    outcome.unwrap_or_else(|errors| panic!("{errors}\n{broken}"));
                }
                loaded += 1;
            }
            Err(errors) => {
                let said = errors.to_string();
                let names_a_file = errors.0[0].place.is_some() || said.contains(file);
                assert!(
                    names_a_file && !said.contains("report it"),
                    "{said}\n{broken}"
                );
            }
        }
        fs::write(&path, text).unwrap();
    }
    assert!(
        loaded > 0,
        "the damage to {scene} is too heavy to reach the later checks"
    );
}

fn seeds(folder: &str) -> TempDir {
    let copy = TempDir::new().unwrap();
    copy_files(&Path::new(SEEDS).join(folder), copy.path());
    copy
}

#[test]
fn damaged_passes_and_views_load_or_get_an_error() {
    fuzz(seeds("passes").path(), ".", &["scene.toml"], rounds() / 3);
}

#[test]
fn damaged_shaders_that_compile_take_every_probe() {
    let files = [
        "flow.frag",
        "life.comp",
        "flow.frag",
        "dots.comp",
        "develop.frag",
    ];
    fuzz(seeds("passes").path(), ".", &files, rounds() / 5);
}

#[test]
fn a_damaged_file_of_another_tool_loads_or_gets_an_error() {
    let folder = seeds(".");
    fuzz(
        folder.path(),
        "buffers.json",
        &["buffers.json"],
        rounds() / 8,
    );
    for file in [
        "trails.frag",
        "viewer.frag",
        "sandbox.frag",
        "bonzomatic.frag",
    ] {
        fuzz(folder.path(), file, &[file], rounds() / 30);
    }
}

#[test]
fn a_damaged_material_or_studio_loads_or_gets_an_error() {
    let folder = seeds(".");
    copy_files(Path::new(STUDIO), &folder.path().join("vkmarble/studio"));
    let files = [
        "stone.frag",
        "vkmarble/studio/studio.toml",
        "stone.frag",
        "vkmarble/studio/surface.glsl",
    ];
    fuzz(folder.path(), "stone.frag", &files, rounds() / 40);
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
