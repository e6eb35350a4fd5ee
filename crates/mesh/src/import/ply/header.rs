//! The header of a PLY file, which lists its elements and their properties.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use crate::import::text::{self, quoted};

pub const END: &str = "end_header";

/// Where a row keeps its single numbers.
pub const POSITION: Range<usize> = 0..3;
pub const NORMAL: Range<usize> = 3..6;
pub const UV: Range<usize> = 6..8;
pub const COLOR: Range<usize> = 8..11;
pub const ALPHA: usize = 11;

/// The names of the property in each of those slots.
pub const SLOTS: [&[&str]; 12] = [
    &["x"],
    &["y"],
    &["z"],
    &["nx"],
    &["ny"],
    &["nz"],
    &["s", "u", "texture_u", "texture_s"],
    &["t", "v", "texture_v", "texture_t"],
    &["red", "r", "diffuse_red"],
    &["green", "g", "diffuse_green"],
    &["blue", "b", "diffuse_blue"],
    &["alpha", "a", "diffuse_alpha"],
];

#[derive(Default)]
pub struct Header {
    pub encoding: Option<Encoding>,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy)]
pub struct Property {
    /// The type of a list's length.
    pub length: Option<Kind>,
    pub kind: Kind,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// An index of [`SLOTS`].
    Single(usize),
    Corners,
    /// A u and a v for each corner of a face.
    CornerUvs,
    Other,
}

#[derive(Clone, Copy)]
pub enum Kind {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Header {
    /// Takes the lines up to [`END`].
    pub fn read<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Self> {
        let first = lines
            .map(|(_, line)| line.trim())
            .find(|line| !line.is_empty());
        ensure!(
            first.is_some_and(|line| line.eq_ignore_ascii_case("ply")),
            "it does not start with `ply`, as a PLY file does"
        );
        let mut header = Self::default();
        for (number, line) in lines {
            if line.trim() == END {
                ensure!(header.encoding.is_some(), "its header has no `format` line");
                return Ok(header);
            }
            let added = header.add(&line.split_ascii_whitespace().collect::<Vec<_>>());
            text::at_line(
                number,
                added.with_context(|| format!("{} is not valid in a header", quoted(line))),
            )?;
        }
        bail!("the file is cut short: it has no `{END}`")
    }

    fn add(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            ["format", "ascii", ..] => self.encoding = Some(Encoding::Text),
            ["format", "binary_little_endian", ..] => self.encoding = Some(Encoding::LittleEndian),
            ["format", "binary_big_endian", ..] => self.encoding = Some(Encoding::BigEndian),
            ["element", name, count] => self.elements.push(Element {
                name: name.to_owned(),
                count: count.parse().ok()?,
                properties: Vec::new(),
            }),
            ["property", ref rest @ ..] => {
                self.elements
                    .last_mut()?
                    .properties
                    .push(Property::parse(rest)?);
            }
            ["format" | "element", ..] => return None,
            // Exporters also leave remarks without the word `comment`.
            _ => {}
        }
        Some(())
    }
}

impl Element {
    pub fn has(&self, role: Role) -> bool {
        self.properties.iter().any(|property| property.role == role)
    }

    pub fn has_all(&self, mut slots: Range<usize>) -> bool {
        slots.all(|slot| self.has(Role::Single(slot)))
    }

    /// The value of a full channel of its colours, if their type says.
    pub fn full_color(&self) -> Option<f32> {
        let is_red = |property: &&Property| property.role == Role::Single(COLOR.start);
        match self.properties.iter().find(is_red)?.kind {
            Kind::F32 | Kind::F64 => None,
            Kind::U16 => Some(65_535.0),
            _ => Some(255.0),
        }
    }
}

impl Property {
    fn parse(words: &[&str]) -> Option<Self> {
        let (length, kind, name) = match *words {
            ["list", length, kind, name, ..] => (Some(Kind::parse(length)?), kind, name),
            [kind, name, ..] => (None, kind, name),
            _ => return None,
        };
        let role = match (
            length,
            SLOTS
                .iter()
                .position(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name))),
        ) {
            (None, Some(slot)) => Role::Single(slot),
            (Some(_), _) if name == "texcoord" => Role::CornerUvs,
            (Some(_), _) if matches!(name, "vertex_indices" | "vertex_index") => Role::Corners,
            _ => Role::Other,
        };
        let kind = Kind::parse(kind)?;
        Some(Self { length, kind, role })
    }
}

impl Kind {
    fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return None,
        })
    }
}
