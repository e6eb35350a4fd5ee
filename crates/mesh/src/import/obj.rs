//! Wavefront OBJ: `v`, `vn` and `f`. Groups, materials and texture coordinates are passed over.

use std::borrow::Cow;
use std::str::SplitAsciiWhitespace;

use anyhow::{Result, bail};

use super::soup::{Corner, NO_NORMAL, Soup};
use super::text::{self, at_line, quoted};

/// A line that starts with `f`.
struct Face<'a> {
    line: usize,
    words: SplitAsciiWhitespace<'a>,
    /// A negative index counts back from these.
    positions_above: u32,
    normals_above: u32,
}

pub fn read(bytes: &[u8]) -> Result<Soup> {
    let text = text::decode(bytes);
    let text = join_continued_lines(&text);
    let (mut soup, mut corners) = (Soup::default(), Vec::new());
    let mut postponed = Vec::new();
    let mut lines = text::lines(&text).peekable();
    while let Some((line, statement)) = lines.next() {
        let mut words = without_comment(statement).split_ascii_whitespace();
        let read = || {
            match words.next().unwrap_or_default() {
                "v" | "V" => _ = soup.add_position(text::vector(&mut words)?)?,
                "vn" | "VN" => soup.add_normal(text::vector(&mut words)?),
                "f" | "F" => {
                    let face = Face {
                        line,
                        words,
                        positions_above: soup.position_count(),
                        normals_above: soup.normal_count(),
                    };
                    // A face may come before its vertices, so an index is judged only at the end.
                    match face.find_corners(&soup, &mut corners)? {
                        None if corners.len() < 3 && lines.peek().is_none() => {
                            bail!("the file is cut short: the face ends before its third corner")
                        }
                        None => soup.add_face(&corners)?,
                        Some(_) => postponed.push(face),
                    }
                }
                "surf" => bail!("free-form surfaces are not read: export the model as polygons"),
                _ => {}
            }
            Ok(())
        };
        at_line(line, read())?;
    }
    for face in postponed {
        let mut add = || match face.find_corners(&soup, &mut corners)? {
            None => soup.add_face(&corners),
            Some(Missing {
                what,
                number,
                count,
            }) => {
                bail!(
                    "{what} index {number} is out of range: the file has {count}, numbered from 1"
                )
            }
        };
        at_line(face.line, add())?;
    }
    Ok(soup)
}

/// An index of something that the file has not listed.
struct Missing {
    what: &'static str,
    number: i64,
    count: u32,
}

impl Face<'_> {
    /// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn find_corners(&self, soup: &Soup, corners: &mut Vec<Corner>) -> Result<Option<Missing>> {
        corners.clear();
        for word in self.words.clone() {
            let (position, rest) = split_at_slash(word);
            let (_, normal) = split_at_slash(rest);
            let position = index(
                "vertex",
                position,
                self.positions_above,
                soup.position_count(),
            )?;
            // Some tools strip the normals and leave their numbers, and some write 0 for none.
            let normal = match matches!(normal, "" | "0") || soup.normal_count() == 0 {
                true => Ok(NO_NORMAL),
                false => index("normal", normal, self.normals_above, soup.normal_count())?,
            };
            match (position, normal) {
                (Ok(position), Ok(normal)) => corners.push(Corner { position, normal }),
                (Err(missing), _) | (_, Err(missing)) => return Ok(Some(missing)),
            }
        }
        Ok(None)
    }
}

#[inline]
fn index(what: &'static str, word: &str, above: u32, count: u32) -> Result<Result<u32, Missing>> {
    let Ok(number) = word.parse::<i64>() else {
        bail!("{} is not the index of a {what}", quoted(word));
    };
    let index = if number < 0 {
        i64::from(above) + number
    } else {
        number - 1
    };
    Ok(match (0..count.into()).contains(&index) {
        true => Ok(index as u32),
        false => Err(Missing {
            what,
            number,
            count,
        }),
    })
}

fn split_at_slash(word: &str) -> (&str, &str) {
    // On so few bytes, this is much faster than `split_once`.
    match word.bytes().position(|byte| byte == b'/') {
        Some(slash) => (&word[..slash], &word[slash + 1..]),
        None => (word, ""),
    }
}

fn without_comment(line: &str) -> &str {
    // In `1.#INF`, the sign is part of a number.
    let start = memchr::memchr(b'#', line.as_bytes()).filter(|&at| !line[..at].ends_with("1."));
    &line[..start.unwrap_or(line.len())]
}

/// Joins a line that ends in a backslash to the next. Later lines keep their numbers.
fn join_continued_lines(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\\', text.as_bytes()).is_none() {
        return text.into();
    }
    let (mut joined, mut owed) = (String::with_capacity(text.len()), 0);
    for (_, line) in text::lines(text) {
        owed += 1;
        // A comment or a name may end in the backslash of a Windows path.
        let start = line.trim_end().strip_suffix('\\');
        let is_name = owed == 1
            && !matches!(
                line.split_ascii_whitespace().next(),
                Some("v" | "vn" | "vt" | "f" | "l" | "V" | "VN" | "F")
            );
        match start.filter(|start| !is_name && !start.contains('#')) {
            Some(start) => joined.extend([start, " "]),
            None => {
                joined.push_str(line);
                joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed)));
            }
        }
    }
    joined.into()
}
