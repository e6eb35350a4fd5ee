//! Wavefront OBJ: `v`, `vn` and `f`. Groups, materials and texture coordinates are passed over.

use std::str::SplitAsciiWhitespace;

use anyhow::{Result, bail, ensure};

use super::soup::{Corner, NO_NORMAL, Soup};
use super::text::{self, at_line, quoted};

/// The positions or the normals of a file, which faces refer to by number.
struct List {
    what: &'static str,
    total: u32,
    /// Those above the current line. A negative number counts back from there.
    above: u32,
}

pub fn read(bytes: &[u8]) -> Result<Soup> {
    let text = join_continued_lines(text::decode(bytes));
    let mut soup = Soup::default();
    // A face may come before its vertices, so those are read first.
    for_each_statement(&text, |keyword, mut words| {
        match keyword {
            "v" | "V" => _ = soup.add_position(text::vector(&mut words)?)?,
            "vn" | "VN" => soup.add_normal(text::vector(&mut words)?),
            "surf" => bail!("free-form surfaces are not read: export the model as polygons"),
            _ => {}
        }
        Ok(())
    })?;

    let mut positions = List::new("vertex", soup.position_count());
    let mut normals = List::new("normal", soup.normal_count());
    let mut corners = Vec::new();
    for_each_statement(&text, |keyword, words| {
        match keyword {
            "v" | "V" => positions.above += 1,
            "vn" | "VN" => normals.above += 1,
            "f" | "F" => {
                corners.clear();
                for word in words {
                    corners.push(corner(word, &positions, &normals)?);
                }
                ensure!(corners.len() >= 3, "the face ends before its third corner");
                soup.add_face(&corners)?;
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(soup)
}

/// Joins a line that ends in a backslash to the next. Later lines keep their numbers.
fn join_continued_lines(text: String) -> String {
    if !text.contains('\\') {
        return text;
    }
    let (mut joined, mut owed) = (String::with_capacity(text.len()), 0);
    for line in text.lines() {
        owed += 1;
        // A comment or a name may end in the backslash of a Windows path.
        let start = line.trim_end().strip_suffix('\\');
        match start.filter(|start| !start.contains(['#', '\\', ':'])) {
            Some(start) => joined.extend([start, " "]),
            None => {
                joined.push_str(line);
                joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed)));
            }
        }
    }
    joined
}

fn for_each_statement(
    text: &str,
    mut visit: impl FnMut(&str, SplitAsciiWhitespace) -> Result<()>,
) -> Result<()> {
    let has_comments = |line: &str| line.contains('#') && !line.contains("1.#");
    for (number, mut line) in text::lines(text) {
        if has_comments(line) {
            line = line.split('#').next().unwrap_or_default();
        }
        let mut words = line.split_ascii_whitespace();
        if let Some(keyword) = words.next() {
            at_line(number, visit(keyword, words))?;
        }
    }
    Ok(())
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
fn corner(word: &str, positions: &List, normals: &List) -> Result<Corner> {
    let (position, rest) = split_at_slash(word);
    let (_, normal) = split_at_slash(rest);
    Ok(Corner {
        position: positions.index(position)?,
        // Some tools strip the normals and leave their numbers.
        normal: match normal.is_empty() || normals.total == 0 {
            true => NO_NORMAL,
            false => normals.index(normal)?,
        },
    })
}

fn split_at_slash(word: &str) -> (&str, &str) {
    // On so few bytes, this is much faster than `split_once`.
    match word.bytes().position(|byte| byte == b'/') {
        Some(slash) => (&word[..slash], &word[slash + 1..]),
        None => (word, ""),
    }
}

impl List {
    fn new(what: &'static str, total: u32) -> Self {
        Self {
            what,
            total,
            above: 0,
        }
    }

    fn index(&self, word: &str) -> Result<u32> {
        let Self { what, total, above } = *self;
        let Ok(number) = word.parse::<i64>() else {
            bail!("{} is not the index of a {what}", quoted(word));
        };
        let index = if number < 0 {
            i64::from(above) + number
        } else {
            number - 1
        };
        ensure!(
            (0..total.into()).contains(&index),
            "{what} index {number} is out of range: the file has {total}, numbered from 1"
        );
        Ok(index as u32)
    }
}
