//! Stanford PLY: the elements `vertex`, `face` and `tristrips`.
//!
//! It is read here because `ply-rs-bw` 4.0 refuses rows that run over a line, blank lines and
//! remarks in a header, and property names such as `scalar_Intensity_(dB)`.

mod header;
mod values;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, DVec4, Vec4};

use super::attribute::{NONE, flipped};
use super::polygon::strip;
use super::soup::{Attributes, Corner, Soup};
use super::text;
use header::{
    ALPHA, COLOR, Element, Encoding, Header, NORMAL, POSITION, Property, Role, SLOTS, UV,
};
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
            "face" => read_faces(element, values, &mut soup)?,
            "tristrips" => read_lists(element, values, &mut soup, |row, soup, corners| {
                row.list.split(|&index| index == -1.0).try_for_each(|run| {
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
    ensure!(
        element.has_all(POSITION),
        "its vertices do not have the properties x, y and z"
    );
    let [has_normals, has_uvs, has_colors] = [NORMAL, UV, COLOR].map(|it| element.has_all(it));
    read_rows(element, values, |row| {
        soup.add_position(DVec3::from_slice(&row.singles[POSITION]))?;
        if has_normals {
            soup.attributes
                .normals
                .add(DVec3::from_slice(&row.singles[NORMAL]));
        }
        if has_uvs {
            let uv = &row.singles[UV];
            soup.attributes.uvs.add(flipped(uv[0], uv[1]));
        }
        if has_colors {
            soup.attributes.colors.add(row.color());
        }
        Ok(())
    })?;
    if has_colors {
        soup.attributes.colors.decode_srgb(element.full_color());
    }
    Ok(())
}

/// A face's own UVs win over those of its vertices, but the vertices' colours are the finer.
fn read_faces(element: &Element, values: &mut impl Values, soup: &mut Soup) -> Result<()> {
    let has_uvs = element.has(Role::CornerUvs);
    let has_colors = element.has_all(COLOR) && soup.attributes.colors.count() == 0;
    read_lists(element, values, soup, |row, soup, corners| {
        find_corners(&row.list, soup, corners)?;
        if has_colors {
            let color = soup.attributes.colors.add(row.color());
            corners.iter_mut().for_each(|corner| corner.color = color);
        }
        if has_uvs {
            let mut uvs = row.uvs.as_chunks().0.iter();
            for corner in corners.iter_mut() {
                let add = |&[u, v]: &[f64; 2]| soup.attributes.uvs.add(flipped(u, v));
                corner.uv = uvs.next().map_or(NONE, add);
            }
        }
        soup.add_face(corners)
    })?;
    if has_colors {
        soup.attributes.colors.decode_srgb(element.full_color());
    }
    Ok(())
}

/// `add` gets each row, and room for its corners.
fn read_lists(
    element: &Element,
    values: &mut impl Values,
    soup: &mut Soup,
    add: impl Fn(&Row, &mut Soup, &mut Vec<Corner>) -> Result<()>,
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
    read_rows(element, values, |row| add(row, soup, &mut corners))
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
        let Attributes {
            normals,
            uvs,
            colors,
        } = &soup.attributes;
        corners.push(Corner {
            position,
            normal: normals.find(position),
            uv: uvs.find(position),
            color: colors.find(position),
        });
    }
    Ok(())
}

/// Nothing is reserved for a count, so a false one fails where the file ends.
fn read_rows(
    element: &Element,
    values: &mut impl Values,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let (mut row, Element { name, count, .. }) = (Row::new(), element);
    for number in 1..=*count {
        row.read(&element.properties, values)
            .and_then(|()| take(&row))
            .with_context(|| format!("{}{name} {number} of {count}", values.place()))?;
    }
    Ok(())
}

/// What is kept of one vertex or face.
struct Row {
    /// NaN where the element has no such property.
    singles: [f64; SLOTS.len()],
    list: Vec<f64>,
    uvs: Vec<f64>,
}

impl Row {
    fn new() -> Self {
        Self {
            singles: [f64::NAN; SLOTS.len()],
            list: Vec::new(),
            uvs: Vec::new(),
        }
    }

    fn color(&self) -> Vec4 {
        DVec4::from_slice(&self.singles[COLOR.start..=ALPHA]).as_vec4()
    }

    fn read(&mut self, properties: &[Property], values: &mut impl Values) -> Result<()> {
        values.begin_row();
        self.list.clear();
        self.uvs.clear();
        for &Property { length, kind, role } in properties {
            let count = length.map_or(Ok(1.0), |length| values.next(length))?;
            for _ in 0..count as usize {
                let value = values.next(kind)?;
                match role {
                    Role::CornerUvs => self.uvs.push(value),
                    Role::Single(slot) => self.singles[slot] = value,
                    Role::Corners => self.list.push(value),
                    Role::Other => {}
                }
            }
        }
        Ok(())
    }
}
