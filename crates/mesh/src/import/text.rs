//! What the text formats share: lines, words and numbers.

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail};
use glam::DVec3;

/// Text in which all spaces are ASCII. Most files are so already, and are not copied.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && text.is_ascii()
    {
        return text.into();
    }
    let is_space = |c: char| !c.is_ascii() && c.is_whitespace() || c == '\u{feff}';
    encoding_rs::UTF_8
        .decode(bytes)
        .0
        .replace(is_space, " ")
        .into()
}

/// The lines, each with its number. They may end in LF, CRLF or CR.
pub fn lines(mut rest: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).map_while(move |number| {
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, after) = (!rest.is_empty()).then(|| rest.split_at(end))?;
        rest = after.strip_prefix('\r').unwrap_or(after);
        rest = rest.strip_prefix('\n').unwrap_or(rest);
        Some((number, line))
    })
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
