//! What the text formats share: lines, words and numbers.

use std::borrow::Cow;
use std::str::SplitAsciiWhitespace;

use anyhow::{Result, anyhow, bail};
use glam::DVec3;

/// The one ASCII space that `split_ascii_whitespace` does not split at.
const VERTICAL_TAB: u8 = 0x0b;

/// Text in which all spaces are plain ASCII ones. Most files are so already, and are not copied.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.is_ascii() && memchr::memchr(VERTICAL_TAB, bytes).is_none() {
        return text;
    }
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii_whitespace() || c == '\u{feff}';
    text.replace(is_odd_space, " ").into()
}

/// The lines, each with its number. They may end in LF, CRLF or CR.
pub fn lines(rest: &str) -> Lines<'_> {
    Lines { rest, number: 0 }
}

#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = Some(self.rest).filter(|rest| !rest.is_empty())?;
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, after) = rest.split_at(end);
        let after = after.strip_prefix('\r').unwrap_or(after);
        self.rest = after.strip_prefix('\n').unwrap_or(after);
        self.number += 1;
        Some((self.number, line))
    }
}

/// The words of some lines, whatever white space parts them.
#[derive(Clone)]
pub struct Words<'a> {
    lines: Lines<'a>,
    /// What is left of the line of the last word.
    pub on_line: SplitAsciiWhitespace<'a>,
    /// The number of that line.
    pub line: usize,
}

impl<'a> Words<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        let (on_line, line) = ("".split_ascii_whitespace(), lines.number);
        Self {
            lines,
            on_line,
            line,
        }
    }

    pub fn skip_line(&mut self) {
        self.on_line = "".split_ascii_whitespace();
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        if let Some(word) = self.on_line.next() {
            return Some(word);
        }
        self.lines.find_map(|(number, line)| {
            self.on_line = line.split_ascii_whitespace();
            let word = self.on_line.next()?;
            self.line = number;
            Some(word)
        })
    }
}

/// Puts a line's number before an error.
pub fn at_line<T>(number: usize, result: Result<T>) -> Result<T> {
    result.map_err(|error| anyhow!("line {number}: {error}"))
}

pub fn number(word: &str) -> Result<f64> {
    match word.parse() {
        Ok(number) => Ok(number),
        // How older Microsoft libraries print NaN and infinity, such as `-1.#IND00`.
        Err(_) if word.contains("1.#") => Ok(f64::NAN),
        Err(_) if word.contains(',') => bail!(
            "{} is not a number: use a decimal point, and spaces between numbers",
            quoted(word)
        ),
        Err(_) => bail!("{} is not a number", quoted(word)),
    }
}

pub fn vector<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<DVec3> {
    let mut coordinate = || match words.next() {
        Some(word) => number(word),
        None => bail!("it ends before its third coordinate"),
    };
    Ok(DVec3::new(coordinate()?, coordinate()?, coordinate()?))
}

/// The start of something from the file, made safe to print.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    format!("`{}`", start.replace(char::is_control, " "))
}
