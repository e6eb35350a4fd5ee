//! Stanford PLY: the elements `vertex`, `face` and `tristrips`.
//!
//! It is read here because `ply-rs-bw` 4.0 refuses rows that run over a line, blank lines and
//! remarks in a header, and property names such as `scalar_Intensity_(dB)`.

mod header;
mod values;

use anyhow::{Context, Result, ensure};
use glam::DVec3;

use super::polygon::strip;
use super::soup::{Corner, NO_NORMAL, Soup};
use super::text;
use header::{Element, Encoding, Header, Property, Role};
use values::{Binary, Text, Values};

pub fn read(bytes: &[u8]) -> Result<Soup> {
    if let Some((header, body)) = split_binary(bytes) {
        let header = Header::read(&mut text::lines(&text::decode(header)))?;
        let is_big_endian = header.encoding == Some(Encoding::BigEndian);
        return read_body(&header, &mut Binary::new(body, is_big_endian));
    }
    let text = text::decode(bytes);
    let mut lines = text::lines(&text);
    let header = Header::read(&mut lines)?;
    ensure!(
        header.encoding == Some(Encoding::Text),
        "its data is binary, but it was saved as text"
    );
    let elements = header
        .elements
        .iter()
        .filter(|element| !element.properties.is_empty());
    let row_count = elements
        .map(|element| element.count)
        .fold(0, u64::saturating_add);
    read_body(&header, &mut Text::new(lines, row_count))
}

/// The header and the body, if the file is binary.
fn split_binary(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (mut length, mut is_binary) = (0, false);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        length += line.len();
        let line = line.trim_ascii();
        if line == header::END.as_bytes() {
            return is_binary.then(|| bytes.split_at(length));
        }
        if let Some(format) = line.strip_prefix(b"format") {
            is_binary = format.trim_ascii().starts_with(b"binary");
        }
    }
    None
}

fn read_body(header: &Header, values: &mut impl Values) -> Result<Soup> {
    let mut soup = Soup::default();
    for element in &header.elements {
        match element.name.as_str() {
            _ if element.count == 0 => {}
            "vertex" => read_vertices(element, values, &mut soup)?,
            "face" => read_lists(element, values, &mut soup, |list, soup, corners| {
                find_corners(list, soup, corners)?;
                soup.add_face(corners)
            })?,
            "tristrips" => read_lists(element, values, &mut soup, |list, soup, corners| {
                list.split(|&index| index == -1.0).try_for_each(|run| {
                    find_corners(run, soup, corners)?;
                    strip(corners.len())
                        .try_for_each(|each| soup.add_triangle(each.map(|at| corners[at])))
                })
            })?,
            _ if element.properties.is_empty() => {}
            _ => read_rows(element, values, |_| Ok(()))?,
        }
    }
    values.expect_end()?;
    Ok(soup)
}

fn read_vertices(element: &Element, values: &mut impl Values, soup: &mut Soup) -> Result<()> {
    let [has_positions, has_normals] =
        [0..3, 3..6].map(|mut slots| slots.all(|slot| element.has(Role::Coordinate(slot))));
    ensure!(
        has_positions,
        "its vertices do not have the properties x, y and z"
    );
    read_rows(element, values, |row| {
        soup.add_position(DVec3::from_slice(&row.singles))?;
        if has_normals {
            soup.add_normal(DVec3::from_slice(&row.singles[3..]));
        }
        Ok(())
    })
}

/// `add` gets each row's indices, and room for their corners.
fn read_lists(
    element: &Element,
    values: &mut impl Values,
    soup: &mut Soup,
    add: impl Fn(&[f64], &mut Soup, &mut Vec<Corner>) -> Result<()>,
) -> Result<()> {
    ensure!(
        element.has(Role::Corners),
        "its faces do not have the property vertex_indices"
    );
    ensure!(
        soup.position_count() > 0,
        "it has no vertices before its faces"
    );
    let mut corners = Vec::new();
    read_rows(element, values, |row| add(&row.list, soup, &mut corners))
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

/// Nothing is reserved for a count, so a false one fails where the file ends.
fn read_rows(
    element: &Element,
    values: &mut impl Values,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let (mut row, Element { name, count, .. }) = (Row::default(), element);
    for number in 1..=*count {
        row.read(&element.properties, values)
            .and_then(|()| take(&row))
            .with_context(|| format!("{}{name} {number} of {count}", values.place()))?;
    }
    Ok(())
}

/// What is kept of one vertex or face.
#[derive(Default)]
struct Row {
    singles: [f64; 6],
    list: Vec<f64>,
}

impl Row {
    fn read(&mut self, properties: &[Property], values: &mut impl Values) -> Result<()> {
        values.begin_row();
        self.list.clear();
        for &Property { length, kind, role } in properties {
            let count = length.map_or(Ok(1.0), |length| values.next(length))?;
            for _ in 0..count as usize {
                let value = values.next(kind)?;
                match role {
                    Role::Coordinate(slot) => self.singles[slot] = value,
                    Role::Corners => self.list.push(value),
                    Role::Other => {}
                }
            }
        }
        Ok(())
    }
}
