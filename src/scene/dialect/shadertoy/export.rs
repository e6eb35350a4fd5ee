//! The site's JSON, from its API or its export. It is a stranger's, so nothing in it is trusted.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;
use vkmarble_glsl::{Diagnostic, lexemes, normalize_line_ends};

use super::toy::{CHANNELS, Channel, Code, Feed, Role, Tab, Toy};
use crate::scene::dialect::media::{self, Kind, Look};
use crate::scene::dialect::original::{Original, has};
use crate::scene::dialect::translation::Translation;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::names::unknown;
use crate::texels::{Filter, Sampling, Wrap};

/// Each buffer's letter, and its ids in the API and in an export.
const BUFFERS: [(char, [&str; 2]); 4] = [
    ('A', ["257", "4dXGR8"]),
    ('B', ["258", "XsXGR8"]),
    ('C', ["259", "4sXGR8"]),
    ('D', ["260", "XdfGR8"]),
];
const CUBE_IDS: [&str; 2] = ["41", "4dX3Rr"];
const TAB_KINDS: [&str; 5] = ["image", "common", "buffer", "cubemap", "sound"];
const CHANNEL_KINDS: [&str; 10] = [
    "buffer",
    "texture",
    "cubemap",
    "volume",
    "keyboard",
    "music",
    "musicstream",
    "mic",
    "video",
    "webcam",
];
const MAX_DESCRIPTION_CHARACTERS: usize = 4000;

#[derive(Deserialize)]
#[serde(expecting = "a shader")]
struct Shader {
    #[serde(default)]
    info: Value,
    renderpass: Vec<Pass>,
}

#[derive(Deserialize)]
#[serde(expecting = "a tab")]
struct Pass {
    #[serde(rename = "type")]
    kind: String,
    code: String,
    #[serde(default)]
    inputs: Vec<Input>,
    #[serde(default)]
    outputs: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(expecting = "a channel")]
struct Input {
    channel: usize,
    #[serde(default)]
    id: Value,
    ctype: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    src: Option<String>,
    filepath: Option<String>,
    #[serde(default)]
    sampler: Value,
}

pub fn recognizes(original: &Original) -> bool {
    let extension = original.path.extension().unwrap_or_default();
    let is_code = original.has(&["main", "("]) || original.has(&["mainImage", "("]);
    original.text.trim_start().starts_with(['{', '['])
        || (extension.eq_ignore_ascii_case("json") && !is_code)
}

pub fn read(original: &Original, translation: &mut Translation) -> Loaded<Toy> {
    let json = serde_json::from_str(&original.text).or_else(|error| {
        let place = original.place(error.line() as u32);
        refuse(&place, format!("this is not valid JSON: {error}"))
    })?;
    let toy = first_shader(&json, translation).and_then(|shader| {
        credit(&shader.info, translation);
        tabs(&shader.renderpass, original, translation)
    });
    let path = original.path.display();
    Ok(toy.map_err(|problem| Diagnostic::unplaced(format!("{path}: {problem}")))?)
}

fn first_shader(json: &Value, translation: &mut Translation) -> Result<Shader, String> {
    if let Some(error) = json["Error"].as_str() {
        return Err(format!(
            "it holds no shader, only the site's error `{error}`"
        ));
    }
    let first = match json.as_array().or(json["shaders"].as_array()) {
        None => json,
        Some(list) => {
            if list.len() > 1 {
                let count = list.len();
                translation.warn(format!(
                    "the file has {count} shaders, and this is the first"
                ));
            }
            list.first().ok_or("its list of shaders is empty")?
        }
    };
    let shader = Shader::deserialize(first.get("Shader").unwrap_or(first));
    let mut shader = shader.map_err(|error| format!("it is not a Shadertoy export: {error}"))?;
    for pass in &mut shader.renderpass {
        pass.kind.make_ascii_lowercase();
    }
    Ok(shader)
}

fn credit(info: &Value, translation: &mut Translation) {
    let field = |key: &str| {
        let characters = info[key].as_str().unwrap_or_default().chars();
        String::from_iter(characters.take(MAX_DESCRIPTION_CHARACTERS))
    };
    let lines = [
        ("Title: ", field("name")),
        ("Author: ", field("username")),
        ("Source: https://www.shadertoy.com/view/", field("id")),
    ];
    for (label, text) in lines.iter().filter(|(_, text)| !text.is_empty()) {
        translation.comment(&format!("{label}{text}"));
    }
    translation
        .comment("Licence: the one that the code states, or else the site's CC BY-NC-SA 3.0.");
    translation.comment(&field("description"));
}

fn tabs(
    passes: &[Pass],
    original: &Original,
    translation: &mut Translation,
) -> Result<Toy, String> {
    if let Some(pass) = passes.iter().find(|it| !TAB_KINDS.contains(&&*it.kind)) {
        return Err(unknown("kind of tab", &pass.kind, TAB_KINDS));
    }
    let all = |kind: &str, most: usize| {
        let found = Vec::from_iter(passes.iter().filter(|pass| pass.kind == kind));
        match found.len() {
            count if count > most => Err(format!(
                "it has {count} tabs of the kind `{kind}`, and the limit is {most}"
            )),
            _ => Ok(found),
        }
    };
    let mut titled = buffer_titles(&all("buffer", BUFFERS.len())?);
    let cube = all("cubemap", 1)?.pop();
    titled.extend(cube.map(|pass| (pass, Role::Cube, "Cube A".to_owned())));
    let image = all("image", 1)?.pop().ok_or("it has no Image tab")?;
    titled.push((image, Role::Image, "Image".to_owned()));
    if passes.iter().any(|pass| pass.kind == "sound") {
        translation.warn("the Sound tab is passed over");
    }

    let common = all("common", 1)?.pop();
    let mut toy = Toy {
        common: (common.map(|pass| code("Common", pass, translation))).transpose()?,
        tabs: Vec::new(),
    };
    for (pass, role, title) in &titled {
        let mut channels: [Option<Channel>; CHANNELS] = Default::default();
        for input in &pass.inputs {
            let here = |problem| format!("{title}, iChannel{}: {problem}", input.channel);
            let slot = channels.get_mut(input.channel);
            let slot = slot.ok_or_else(|| here("the channels are 0 to 3".to_owned()))?;
            *slot = Some(Channel {
                feed: feed(input, &titled, original).map_err(here)?,
                look: look(&input.sampler).map_err(here)?,
            });
        }
        toy.tabs.push(Tab {
            name: title.to_lowercase().replace(' ', "_"),
            role: *role,
            code: code(title, pass, translation)?,
            channels,
        });
    }
    Ok(toy)
}

/// A buffer has the letter of its id, or else the first that is free.
fn buffer_titles<'a>(buffers: &[&'a Pass]) -> Vec<(&'a Pass, Role, String)> {
    let mut free = BUFFERS.to_vec();
    let titled = buffers.iter().map(|&pass| {
        let own = free
            .iter()
            .position(|(_, ids)| ids.contains(&&*id_of(pass)));
        let (letter, _) = free.remove(own.unwrap_or(0));
        (pass, Role::Buffer, format!("Buffer {letter}"))
    });
    titled.collect()
}

fn id_of(pass: &Pass) -> String {
    let output = pass.outputs.first();
    output.map(|it| spelled(&it["id"])).unwrap_or_default()
}

/// The site writes ids and flags as strings in some files, and not in others.
fn spelled(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        _ => value.to_string(),
    }
}

/// The site has no `#include`, and ours would let a tab read any file. In code that an `#if` skips
/// it does no harm, so it becomes an `#error`.
fn code(title: &str, pass: &Pass, translation: &mut Translation) -> Result<Code, String> {
    let mut text = pass.code.clone();
    let mut words = lexemes(&text);
    let directives = words.windows(2).filter(|it| has(it, &["#", "include"]));
    let numbers = BTreeSet::from_iter(directives.map(|it| it[1].line));
    if !numbers.is_empty() {
        let plain = normalize_line_ends(&text);
        let lines = plain.split_inclusive('\n').zip(1..);
        text = String::from_iter(lines.map(|(line, number)| match numbers.contains(&number) {
            true => line.replace("include", "error a tab cannot include"),
            false => line.to_owned(),
        }));
        words = lexemes(&text);
    }
    if has(&words, &["#", "include"]) {
        return Err(format!("{title}: a tab cannot include a file"));
    }
    Ok(Code {
        file: translation.add(&format!("{title}.glsl"), text),
        lexemes: words,
    })
}

fn feed(
    input: &Input,
    tabs: &[(&Pass, Role, String)],
    original: &Original,
) -> Result<Feed, String> {
    let id = spelled(&input.id);
    let address = input.src.as_ref().or(input.filepath.as_ref());
    let name = media::file_name(address.map_or("", String::as_str));
    let tab = |role: Role| {
        let is_it = |(pass, its_role, _): &(&Pass, Role, _)| {
            *its_role == role && (role == Role::Cube || id_of(pass) == id)
        };
        tabs.iter().position(is_it).map(Feed::Tab)
    };
    let file = |kind| {
        let names = match kind {
            Kind::Cube => media::face_names(name).to_vec(),
            _ => vec![name.to_owned()],
        };
        let found = names
            .iter()
            .map(|name| media::find(original, name).ok_or(name));
        match found.collect::<Result<Vec<_>, _>>() {
            Ok(mut paths) => Feed::File(paths.remove(0), kind),
            Err(missing) => Feed::Missing(format!("media/{missing}"), kind),
        }
    };
    let kind = input.ctype.as_ref().or(input.kind.as_ref());
    let kind = kind.ok_or("it has no `ctype` or `type`")?;
    Ok(match &*kind.to_lowercase() {
        "buffer" => tab(Role::Buffer).unwrap_or(Feed::Empty(Kind::Picture)),
        "cubemap" if CUBE_IDS.contains(&&*id) || name == "cubemap00.png" => {
            tab(Role::Cube).unwrap_or(Feed::Empty(Kind::Cube))
        }
        "cubemap" => file(Kind::Cube),
        "texture" => file(Kind::Picture),
        "volume" => file(Kind::Volume),
        "music" => file(Kind::Sound),
        "video" => file(Kind::Video),
        "keyboard" => Feed::Keyboard,
        "musicstream" => Feed::Live("a stream of music", Kind::Sound),
        "mic" => Feed::Live("a microphone", Kind::Sound),
        "webcam" => Feed::Live("a camera", Kind::Video),
        other => return Err(unknown("kind of channel", other, CHANNEL_KINDS)),
    })
}

fn look(sampler: &Value) -> Result<Look, String> {
    let setting = |key: &str| spelled(&sampler[key]).to_lowercase();
    let filter = match &*setting("filter") {
        "nearest" | "none" => Filter::Nearest,
        "linear" | "" => Filter::Linear,
        "mipmap" => Filter::Mipmap,
        other => return Err(unknown("filter", other, ["nearest", "linear", "mipmap"])),
    };
    let wrap = match &*setting("wrap") {
        "clamp" | "" => Wrap::Clamp,
        "repeat" => Wrap::Repeat,
        other => return Err(unknown("wrap", other, ["clamp", "repeat"])),
    };
    Ok(Look {
        sampling: Sampling { wrap, filter },
        flip: setting("vflip") != "false",
        srgb: setting("srgb") == "true",
    })
}
