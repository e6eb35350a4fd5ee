//! Stanford PLY: the elements `vertex`, `face` and `tristrips`.
//!
//! `ply_rs_bw` reads the header. The rest is read here, since that crate rounds text to f32 before
//! a far model can be centred.

mod values;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::DVec3;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{DefaultElement, ElementDef, Encoding, Header, PropertyType};

use super::polygon::strip;
use super::soup::{Corner, NO_NORMAL, Soup};
use super::text::{self, quoted};
use values::{Binary, Text, Values};

const END_HEADER: &str = "end_header";

/// The properties of a vertex that are kept.
const VERTEX: [&str; 6] = ["x", "y", "z", "nx", "ny", "nz"];

/// What a face calls its list of corners.
const CORNERS: [&str; 2] = ["vertex_indices", "vertex_index"];

pub fn read(bytes: &[u8]) -> Result<Soup> {
    if let Some((header, body)) = split_binary(bytes) {
        let header = parse_header(&text::decode(header))?;
        let is_big_endian = header.encoding == Encoding::BinaryBigEndian;
        return read_body(&header, &mut Binary::new(body, is_big_endian));
    }
    let text = text::decode(bytes);
    let header = parse_header(&text)?;
    ensure!(
        header.encoding == Encoding::Ascii,
        "the file is cut short after its header"
    );
    let mut lines = text::lines(&text);
    lines.find(|(_, line)| line.trim() == END_HEADER);
    let mut values = Text::new(lines);
    let soup = read_body(&header, &mut values)?;
    values.expect_end()?;
    Ok(soup)
}

/// The header and the body, if the file is binary.
fn split_binary(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (mut length, mut is_binary) = (0, false);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        length += line.len();
        let line = line.trim_ascii();
        if line == END_HEADER.as_bytes() {
            return is_binary.then(|| bytes.split_at(length));
        }
        if let Some(format) = line.strip_prefix(b"format") {
            is_binary = format.trim_ascii().starts_with(b"binary");
        }
    }
    None
}

fn parse_header(text: &str) -> Result<Header> {
    ensure!(
        text.split_ascii_whitespace()
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case("ply")),
        "it does not start with `ply`, as a PLY file does"
    );
    // Exporters leave remarks without the word `comment`, so only known lines are passed on.
    let mut known = vec![(1, "ply")];
    for (number, line) in text::lines(text) {
        match line.split_ascii_whitespace().next() {
            Some("format" | "element" | "property") => known.push((number, line.trim())),
            Some(END_HEADER) => {
                let lines = known.iter().map(|&(_, line)| line).chain([END_HEADER]);
                let header: String = lines.flat_map(|line| [line, "\n"]).collect();
                return Parser::<DefaultElement>::new()
                    .read_header(&mut Reader::new(header.as_bytes()))
                    .map_err(|error| {
                        match error.line().and_then(|at| known.get(at.checked_sub(1)?)) {
                            Some((number, line)) => {
                                anyhow!("line {number}: {} is not valid in a header", quoted(line))
                            }
                            None => anyhow!("its header has no valid `format` line"),
                        }
                    });
            }
            _ => {}
        }
    }
    bail!("the file is cut short: it has no `{END_HEADER}`")
}

fn read_body(header: &Header, values: &mut impl Values) -> Result<Soup> {
    let mut soup = Soup::default();
    for element in header.elements.values() {
        let mut row = Row::new(element);
        match element.name.as_str() {
            "vertex" => {
                ensure!(
                    VERTEX[..3]
                        .iter()
                        .all(|&name| element.properties.contains_key(name)),
                    "its vertices do not have the properties x, y and z"
                );
                let has_normals = element.properties.contains_key("nx");
                row.read_each(values, |row| {
                    soup.add_position(DVec3::from_slice(&row.scalars))?;
                    if has_normals {
                        soup.add_normal(DVec3::from_slice(&row.scalars[3..]));
                    }
                    Ok(())
                })?;
            }
            name @ ("face" | "tristrips") if element.count > 0 => {
                ensure!(
                    CORNERS
                        .iter()
                        .any(|&name| element.properties.contains_key(name)),
                    "its faces do not have the property {}",
                    CORNERS[0]
                );
                ensure!(
                    soup.position_count() > 0,
                    "it has no vertices before its faces"
                );
                let mut corners = Vec::new();
                row.read_each(values, |row| match name {
                    "face" => {
                        find_corners(&row.list, &soup, &mut corners)?;
                        soup.add_face(&corners)
                    }
                    _ => row.list.split(|&index| index == -1.0).try_for_each(|run| {
                        find_corners(run, &soup, &mut corners)?;
                        strip(corners.len())
                            .try_for_each(|each| soup.add_triangle(each.map(|at| corners[at])))
                    }),
                })?;
            }
            _ => row.read_each(values, |_| Ok(()))?,
        }
    }
    Ok(soup)
}

fn find_corners(indices: &[f64], soup: &Soup, corners: &mut Vec<Corner>) -> Result<()> {
    let count = soup.position_count();
    corners.clear();
    for &index in indices {
        let position = index as u32;
        ensure!(
            f64::from(position) == index && position < count,
            "vertex index {index} is out of range: the file has {count}, numbered from 0"
        );
        let normal = if position < soup.normal_count() {
            position
        } else {
            NO_NORMAL
        };
        corners.push(Corner { position, normal });
    }
    Ok(())
}

/// What is kept of one vertex or face.
struct Row<'a> {
    element: &'a ElementDef,
    /// In the order of [`VERTEX`].
    scalars: [f64; 6],
    list: Vec<f64>,
}

impl<'a> Row<'a> {
    fn new(element: &'a ElementDef) -> Self {
        Self {
            element,
            scalars: [0.0; 6],
            list: Vec::new(),
        }
    }

    /// Nothing is reserved for a count, so a false one fails where the file ends.
    fn read_each(
        &mut self,
        values: &mut impl Values,
        mut take: impl FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        let ElementDef {
            name,
            count,
            properties,
        } = self.element;
        let plan: Vec<_> = properties
            .iter()
            .map(|(name, property)| {
                let slot = VERTEX.iter().position(|kept| kept == name);
                (&property.data_type, slot, CORNERS.contains(&name.as_str()))
            })
            .collect();
        if plan.is_empty() {
            return Ok(());
        }
        for number in 1..=*count {
            self.read(values, &plan)
                .and_then(|()| take(self))
                .with_context(|| format!("{}{name} {number} of {count}", values.place()))?;
        }
        Ok(())
    }

    fn read(
        &mut self,
        values: &mut impl Values,
        plan: &[(&PropertyType, Option<usize>, bool)],
    ) -> Result<()> {
        values.begin_row()?;
        self.list.clear();
        for &(property, slot, is_corners) in plan {
            match property {
                PropertyType::Scalar(kind) => {
                    let value = values.next(kind)?;
                    if let Some(slot) = slot {
                        self.scalars[slot] = value;
                    }
                }
                PropertyType::List(length, kind) => {
                    for _ in 0..values.next(length)? as usize {
                        let value = values.next(kind)?;
                        if is_corners {
                            self.list.push(value);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
