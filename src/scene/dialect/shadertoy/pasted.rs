//! An Image tab in a file of its own, with the `#iChannel` lines of the VS Code extension.

use std::collections::HashSet;
use std::path::Path;

use toml_edit::{InlineTable, value};
use vkmarble_glsl::Lexeme;

use super::toy::{CHANNELS, Channel, Code, Feed, Role, Tab, Toy};
use crate::scene::builtin::without_parents;
use crate::scene::dialect::media::{self, Kind, Look};
use crate::scene::dialect::original::Original;
use crate::scene::dialect::translation::Translation;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::names::unknown;
use crate::scene::source::is_shader;
use crate::texels::{Filter, Sampling, Wrap};

const MAX_BUFFERS: usize = 8;

/// People paste the site's list of these along with a shader.
const UNIFORMS: [&str; 11] = [
    "iResolution",
    "iTime",
    "iGlobalTime",
    "iTimeDelta",
    "iFrame",
    "iFrameRate",
    "iMouse",
    "iDate",
    "iSampleRate",
    "iChannelTime",
    "iChannelResolution",
];

/// What a file says of one channel.
#[derive(Default)]
struct Wish {
    address: Option<String>,
    kind: Option<Kind>,
    filter: Option<Filter>,
    wrap: Option<Wrap>,
}

struct Reader<'a> {
    original: &'a Original<'a>,
    translation: &'a mut Translation,
    /// The shaders that have been found, by their paths from the original's folder.
    paths: Vec<String>,
    /// Each with its place in `paths`, and after those that it reads.
    tabs: Vec<(usize, Tab)>,
}

pub fn recognizes(original: &Original) -> bool {
    original.has(&["mainImage"]) && !original.has(&["void", "main", "("])
}

pub fn read(original: &Original, translation: &mut Translation) -> Loaded<Toy> {
    if original.has(&["sampler3D", "noise", ";"]) {
        add_marble_noise(translation);
    }
    let mut reader = Reader {
        original,
        translation,
        paths: vec![original.name()],
        tabs: Vec::new(),
    };
    reader.add(original)?;
    let (order, mut tabs): (Vec<usize>, Vec<Tab>) = reader.tabs.into_iter().unzip();
    let channels = tabs.iter_mut().flat_map(|tab| &mut tab.channels).flatten();
    for channel in channels {
        if let Feed::Tab(index) = &mut channel.feed {
            *index = order.iter().position(|it| it == index).unwrap_or_default();
        }
    }
    Ok(Toy { tabs, common: None })
}

/// Any bare shader may sample the noise of the default scene.
fn add_marble_noise(translation: &mut Translation) {
    let mut perlin = InlineTable::new();
    perlin.insert("scale", 0.45.into());
    perlin.insert("octaves", 6.into());
    let image = translation.image("noise");
    image["size"] = media::size(&[192; 3]);
    image["perlin"] = value(perlin);
}

impl Reader<'_> {
    /// Adds the file that is last in `paths`.
    fn add(&mut self, file: &Original) -> Loaded<()> {
        let number = self.paths.len() - 1;
        let path = self.paths[number].clone();
        let (wishes, text) = directives(file)?;
        let mut channels: [Option<Channel>; CHANNELS] = Default::default();
        for (channel, wish) in channels.iter_mut().zip(wishes) {
            *channel = self.channel(&wish, number)?;
        }
        let tab = Tab {
            name: match number {
                0 => "image".to_owned(),
                _ => format!("buffer_{}", char::from(b'a' + number as u8 - 1)),
            },
            role: if number == 0 {
                Role::Image
            } else {
                Role::Buffer
            },
            code: Code {
                lexemes: file.lexemes.clone(),
                file: self.translation.keep(&path, file, text),
            },
            channels,
        };
        self.tabs.push((number, tab));
        Ok(())
    }

    fn channel(&mut self, wish: &Wish, reader: usize) -> Loaded<Option<Channel>> {
        let feed = match (wish.address.as_deref(), wish.kind) {
            (Some("self"), _) => Feed::Tab(reader),
            (Some(address), _) => self.feed(address, wish.kind, reader)?,
            (None, Some(kind)) => Feed::Empty(kind),
            (None, None) => return Ok(None),
        };
        let usual = match feed {
            Feed::Tab(_) => Sampling {
                wrap: Wrap::Clamp,
                filter: Filter::Linear,
            },
            _ => Look::USUAL.sampling,
        };
        let look = Look {
            sampling: Sampling {
                wrap: wish.wrap.unwrap_or(usual.wrap),
                filter: wish.filter.unwrap_or(usual.filter),
            },
            flip: wish.kind != Some(Kind::Cube),
            srgb: false,
        };
        Ok(Some(Channel { feed, look }))
    }

    fn feed(&mut self, address: &str, kind: Option<Kind>, reader: usize) -> Loaded<Feed> {
        let written = address.strip_prefix("file://").unwrap_or(address);
        let kind = kind.unwrap_or(Kind::of(written.as_ref()));
        if written.contains("://") {
            let name = media::file_name(written);
            return Ok(match media::find(self.original, name) {
                Some(path) => Feed::File(path, kind),
                None => Feed::Missing(format!("media/{name}"), kind),
            });
        }
        let near = without_parents(&Path::new(&self.paths[reader]).with_file_name(written));
        let path = self.original.folder().join(&near);
        if !is_shader(&path) {
            self.original.files.announce(&path);
            return Ok(match path.is_file() {
                true => Feed::File(path, kind),
                false => Feed::Missing(path.display().to_string(), kind),
            });
        }
        let near = near.to_string_lossy().into_owned();
        if let Some(known) = self.paths.iter().position(|path| *path == near) {
            return Ok(Feed::Tab(known));
        }
        let file = Original::read(&path, self.original.source, self.original.files)?;
        let number = self.paths.len();
        if number > MAX_BUFFERS {
            let message = format!("a shader may read at most {MAX_BUFFERS} others");
            return refuse(&file.place(1), message);
        }
        self.paths.push(near);
        self.add(&file)?;
        Ok(Feed::Tab(number))
    }
}

/// What the file says of each channel, and its text with those lines turned into comments.
fn directives(file: &Original) -> Loaded<([Wish; CHANNELS], String)> {
    let mut wishes: [Wish; CHANNELS] = Default::default();
    let mut handled = HashSet::new();
    for line in file.lexemes.chunk_by(|a, b| a.line == b.line) {
        let is_ours = read_line(line, &mut wishes);
        if is_ours.or_else(|problem| refuse(&file.place(line[0].line), problem))? {
            handled.insert(line[0].line);
        }
    }
    let mut text = String::new();
    for (line, number) in file.text.split_inclusive('\n').zip(1..) {
        // A comment that goes on past the line must still start.
        let opened = line.rfind("/*").filter(|&at| !line[at..].contains("*/"));
        let opened = opened.filter(|&at| !line[..at].contains("//"));
        match (handled.contains(&number), opened) {
            (false, _) => text += line,
            (true, None) => text.extend(["// ", line]),
            (true, Some(at)) => text += &line[at..],
        }
    }
    Ok((wishes, text))
}

/// Whether the line is one that the prelude takes the place of.
fn read_line(line: &[Lexeme], wishes: &mut [Wish; CHANNELS]) -> Result<bool, String> {
    let words = Vec::from_iter(line.iter().map(|it| &*it.text));
    let number = |name: &str| name.strip_prefix("iChannel")?.parse::<usize>().ok();
    let is_one_statement = words.iter().filter(|word| **word == ";").count() == 1;
    let (name, rest) = match words[..] {
        ["#", "version", ..] => return Ok(true),
        ["uniform", _, name, ";"] | ["uniform", _, name, "[", _, "]", ";"]
            if UNIFORMS.contains(&name) =>
        {
            return Ok(true);
        }
        ["uniform" | "layout", .., ty, name, ";"] if is_one_statement => {
            let Some(wish) = number(name).and_then(|number| wishes.get_mut(number)) else {
                return Ok(false);
            };
            match ty {
                "samplerCube" => wish.kind = Some(Kind::Cube),
                "sampler3D" => wish.kind = Some(Kind::Volume),
                _ => {}
            }
            return Ok(true);
        }
        ["#", "iUniform", ..] => {
            return Err("write a parameter as `uniform float gain = 1.0;`".into());
        }
        ["#", "iKeyboard", ..] => {
            return Err("`#iKeyboard` is not read: use an export with a keyboard channel".into());
        }
        ["#", name, ref rest @ ..] if name.starts_with("iChannel") => (name, rest),
        _ => return Ok(false),
    };
    let wish = number(name).and_then(|number| wishes.get_mut(number));
    let wish = wish.ok_or("the channels are `#iChannel0` to `#iChannel3`")?;
    let quoted = rest
        .last()
        .and_then(|last| last.strip_prefix('"')?.strip_suffix('"'));
    match (rest, quoted) {
        ([_], Some(address)) => wish.address = Some(address.to_owned()),
        ([":", ":", key, _], Some(setting)) => set(wish, key, setting)?,
        _ => {
            return Err(format!(
                "write `#{name} \"file://wall.png\"` or `#{name} \"self\"`"
            ));
        }
    }
    Ok(true)
}

fn set(wish: &mut Wish, key: &str, setting: &str) -> Result<(), String> {
    match (key, setting) {
        ("MinFilter" | "MagFilter", "Nearest") => wish.filter = Some(Filter::Nearest),
        ("MinFilter", "Linear") => wish.filter = Some(Filter::Linear),
        ("MinFilter", _) if setting.contains("MipMap") => wish.filter = Some(Filter::Mipmap),
        ("MagFilter", "Linear") | ("Type", "Texture2D") => {}
        ("WrapMode", "Clamp") => wish.wrap = Some(Wrap::Clamp),
        ("WrapMode", "Repeat") => wish.wrap = Some(Wrap::Repeat),
        ("WrapMode", "Mirror") => wish.wrap = Some(Wrap::Mirror),
        ("Type", "CubeMap") => wish.kind = Some(Kind::Cube),
        ("MinFilter" | "MagFilter" | "WrapMode" | "Type", _) => {
            return Err(format!("`{key}` cannot be `{setting}`"));
        }
        _ => {
            let keys = ["MinFilter", "MagFilter", "WrapMode", "Type"];
            return Err(unknown("setting", key, keys));
        }
    }
    Ok(())
}
