//! What the text formats share: lines, words and numbers.

use anyhow::{Result, anyhow, bail};
use glam::DVec3;

/// Text in which `\n` ends every line, and all spaces are ASCII.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = vkmarble_glsl::decode(bytes);
    if !text.is_ascii() {
        let is_space = |c: char| !c.is_ascii() && c.is_whitespace() || c == '\u{feff}';
        text = text.replace(is_space, " ");
    }
    if !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n");
    }
    text
}

/// The lines, each with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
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
