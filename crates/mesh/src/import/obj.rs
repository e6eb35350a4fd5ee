//! Wavefront OBJ: `v`, `vt`, `vn` and `f`, in parts by `o`, `g` and `usemtl`.
//!
//! A UV or a colour that cannot be read costs only itself, since the shape is still good.

use std::borrow::Cow;
use std::rc::Rc;
use std::str::SplitAsciiWhitespace;

use anyhow::{Result, bail};
use glam::Vec4;

use super::attribute::{NONE, flipped};
use super::parts::{self, Label};
use super::soup::{Corner, Soup};
use super::text::{self, at_line, quoted};

/// A line that starts with `f`.
struct Face<'a> {
    line: usize,
    words: SplitAsciiWhitespace<'a>,
    /// A negative index counts back from these.
    positions_above: u32,
    normals_above: u32,
    uvs_above: u32,
}

pub fn read(bytes: &[u8]) -> Result<Soup> {
    let text = text::decode(bytes);
    let text = join_continued_lines(&text);
    let (mut soup, mut corners) = (Soup::default(), Vec::new());
    let (mut postponed, mut names) = (Vec::new(), Names::default());
    let mut lines = text::lines(&text).peekable();
    while let Some((line, statement)) = lines.next() {
        let mut words = without_comment(statement).split_ascii_whitespace();
        let read = || {
            match words.next().unwrap_or_default() {
                "v" | "V" => read_vertex(words, &mut soup)?,
                "vt" | "VT" => {
                    let [u, v] = [(); 2].map(|()| next_number(&mut words).unwrap_or(0.0));
                    soup.attributes.uvs.add(flipped(u, v));
                }
                keyword @ ("o" | "O" | "g" | "G" | "usemtl" | "USEMTL") => {
                    names.set(keyword, &words.collect::<Vec<_>>().join(" "));
                    soup.begin_part(&names.label);
                }
                "vn" | "VN" => _ = soup.attributes.normals.add(text::vector(&mut words)?),
                "f" | "F" => {
                    let face = Face {
                        line,
                        words,
                        positions_above: soup.position_count(),
                        normals_above: soup.normal_count(),
                        uvs_above: soup.attributes.uvs.count(),
                    };
                    // A face may come before its vertices, so an index is judged only at the end.
                    match face.find_corners(&soup, &mut corners)? {
                        None if corners.len() < 3 && lines.peek().is_none() => {
                            bail!("the file is cut short: the face ends before its third corner")
                        }
                        None => soup.add_face(&corners)?,
                        Some(_) => postponed.push((face, names.label.clone())),
                    }
                }
                "surf" => bail!("free-form surfaces are not read: export the model as polygons"),
                _ => {}
            }
            Ok(())
        };
        at_line(line, read())?;
    }
    for (face, label) in postponed {
        soup.begin_part(&label);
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
    soup.attributes.colors.decode_srgb(None);
    Ok(soup)
}

/// `x y z`, and perhaps `red green blue` and `alpha`. The colour gets the position's index.
#[inline]
fn read_vertex(mut words: SplitAsciiWhitespace, soup: &mut Soup) -> Result<()> {
    let position = soup.add_position(text::vector(&mut words)?)?;
    let mut channel = || next_number(&mut words).map(|number| number as f32);
    if let Some(red) = channel()
        && let (Some(green), Some(blue)) = (channel(), channel())
    {
        let colors = &mut soup.attributes.colors;
        while colors.count() < position {
            colors.add(Vec4::NAN);
        }
        colors.add(Vec4::new(red, green, blue, channel().unwrap_or(f32::NAN)));
    }
    Ok(())
}

fn next_number(words: &mut SplitAsciiWhitespace) -> Option<f64> {
    words.next()?.parse().ok()
}

/// What the next faces belong to.
#[derive(Default)]
struct Names {
    object: Rc<str>,
    label: Label,
}

impl Names {
    fn set(&mut self, keyword: &str, text: &str) {
        let (name, object) = (parts::name(text), &self.object);
        match keyword {
            "o" | "O" => (self.object, self.label.name) = (name.clone(), name),
            "g" | "G" if name.is_empty() => self.label.name = object.clone(),
            // Blender names a group by its object and its mesh.
            "g" | "G" if name.starts_with(&**object) => self.label.name = name,
            "g" | "G" => self.label.name = format!("{object}.{name}").into(),
            _ => self.label.material = name,
        }
    }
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
            let (uv, normal) = split_at_slash(rest);
            let position = index(
                "vertex",
                position,
                self.positions_above,
                soup.position_count(),
            )?;
            // Some tools strip the normals and leave their numbers, and some write 0 for none.
            let normal = match matches!(normal, "" | "0") || soup.normal_count() == 0 {
                true => Ok(NONE),
                false => index("normal", normal, self.normals_above, soup.normal_count())?,
            };
            match (position, normal) {
                (Ok(position), Ok(normal)) => corners.push(Corner {
                    position,
                    normal,
                    uv: self.find_uv(uv, soup),
                    color: soup.attributes.colors.find(position),
                }),
                (Err(missing), _) | (_, Err(missing)) => return Ok(Some(missing)),
            }
        }
        Ok(None)
    }

    /// The UV may come further down, so an index that is too high is judged only when it is used.
    #[inline]
    fn find_uv(&self, word: &str, soup: &Soup) -> u32 {
        if word.is_empty() || soup.attributes.uvs.count() == 0 {
            return NONE;
        }
        match index("UV", word, self.uvs_above, NONE) {
            Ok(Ok(index)) => index,
            _ => NONE,
        }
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
                Some("v" | "vn" | "vt" | "f" | "l" | "V" | "VN" | "VT" | "F")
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
