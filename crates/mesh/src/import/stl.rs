//! STL, binary and text. Its normals say no more than the winding does, and are often wrong.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::parts::{self, Label};
use super::soup::{Corner, Soup, check_triangle_count};
use super::text::{self, Words, at_line, quoted};

/// 80 bytes of free text, and the number of facets.
const HEADER_BYTES: usize = 84;

/// A normal, three corners and two spare bytes.
const FACET_BYTES: usize = 50;

pub fn read(bytes: &[u8]) -> Result<Soup> {
    // A binary header may start with `solid` too, but only UTF-16 text has bytes of zero.
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    // A text file may be padded with them after its last word.
    let unpadded = &bytes[..bytes
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1)];
    let has_zero = unpadded.iter().take(4096).any(|&byte| byte == 0);
    match split_header(bytes) {
        Some((count, facets)) if facets.len() as u64 == count * FACET_BYTES as u64 => {
            binary(count, facets)
        }
        _ if is_utf16 => from_text(&text::decode(bytes)),
        _ if !has_zero && (unpadded.len() > HEADER_BYTES || unpadded.len() == bytes.len()) => {
            from_text(&text::decode(unpadded))
        }
        Some((count, facets)) => binary(count, facets),
        None => bail!("the file is cut short: it ends within its header"),
    }
}

fn split_header(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (header, facets) = bytes.split_first_chunk::<HEADER_BYTES>()?;
    Some((u32::from_le_bytes(*header.last_chunk()?).into(), facets))
}

fn binary(count: u64, bytes: &[u8]) -> Result<Soup> {
    let (facets, _) = bytes.as_chunks::<FACET_BYTES>();
    let present = facets.len() as u64;
    ensure!(
        count <= present,
        "the file is cut short: its header counts {count} triangles, and it holds {present}"
    );
    let has_more = facets[count as usize..]
        .as_flattened()
        .iter()
        .any(|&byte| byte != 0);
    ensure!(
        count == 0 || !has_more || !bytes.len().is_multiple_of(FACET_BYTES),
        "its header counts {count} triangles, but it holds {present}"
    );
    // A program that writes to a stream cannot go back to fill in the count.
    let count = if count == 0 { present } else { count };
    check_triangle_count(count)?;

    let mut soup = Soup::default();
    for (number, facet) in (1..=count).zip(facets) {
        let (numbers, _) = facet.as_chunks();
        let mut corner = |first: usize| {
            let [x, y, z] = [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis]));
            soup.add_position(Vec3::new(x, y, z).as_dvec3())
                .map(Corner::bare)
                .with_context(|| format!("triangle {number}"))
        };
        let corners = [corner(3)?, corner(6)?, corner(9)?];
        soup.add_triangle(corners)?;
    }
    Ok(soup)
}

fn from_text(text: &str) -> Result<Soup> {
    let mut reader = TextReader::default();
    let mut words = Words::new(text::lines(text));
    while let Some(word) = words.next() {
        let line = words.line;
        let outcome = reader.read(word, &mut words);
        // A fault in the last line of an open solid comes of the cut.
        if outcome.is_err() && reader.is_in_solid && words.clone().next().is_none() {
            break;
        }
        at_line(line, outcome)?;
    }
    ensure!(
        !reader.is_in_solid,
        "line {}: the file is cut short: it ends without `endsolid`",
        words.line
    );
    Ok(reader.soup)
}

#[derive(Default)]
struct TextReader {
    soup: Soup,
    corners: Vec<Corner>,
    is_in_solid: bool,
    solids: usize,
    /// No keyword has come since the start of a name or a normal, whose words are passed over.
    has_free_words: bool,
}

impl TextReader {
    /// Takes a word, and from `words` those that belong to it.
    fn read(&mut self, word: &str, words: &mut Words) -> Result<()> {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        // Some programs put no space before a solid's name.
        let starts = |keyword: &str| {
            word.get(..keyword.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(keyword))
        };
        let may_be_free = std::mem::take(&mut self.has_free_words);
        if is("vertex") {
            let position = self.soup.add_position(text::vector(words)?)?;
            self.corners.push(Corner::bare(position));
            self.is_in_solid = true;
        } else if is("endloop") || is("endfacet") && !self.corners.is_empty() {
            ensure!(
                self.corners.len() >= 3,
                "the facet ends before its third vertex"
            );
            self.soup.add_face(&self.corners)?;
            self.corners.clear();
        } else if is("normal") {
            words.on_line.nth(2);
            self.has_free_words = true;
        } else if ["facet", "outer", "loop", "endfacet"].into_iter().any(is) {
        } else if starts("solid") || starts("endsolid") || is("end") && words.next().is_some() {
            ensure!(self.corners.is_empty(), "the facet above has no `endloop`");
            self.is_in_solid = starts("solid");
            self.has_free_words = true;
            let name = read_name(words);
            if self.is_in_solid {
                self.solids += 1;
                self.soup.begin_part(&Label {
                    name: parts::name(&format!("{} {name}", &word["solid".len()..])),
                    serial: self.solids,
                    ..Label::default()
                });
            }
        } else if is("color") || word.starts_with(['#', ';', '\u{1a}']) {
            words.skip_line();
        } else if may_be_free {
            self.has_free_words = true;
        } else {
            bail!("{} is not a word of STL", quoted(word));
        }
        Ok(())
    }
}

/// On the line of its keyword a name may hold any word, up to a `facet normal`.
fn read_name(words: &mut Words) -> String {
    let mut name = Vec::new();
    let is =
        |word: Option<&str>, keyword| word.is_some_and(|word| word.eq_ignore_ascii_case(keyword));
    while let Some(word) = words.on_line.next() {
        if is(Some(word), "facet") && is(words.clone().next(), "normal") {
            break;
        }
        name.push(word);
    }
    name.join(" ")
}
