//! Text to tokens, comments and line ends included.

use super::token::{Fault, Kind, Origin, Token};

/// The longest first. Any other operator is one character of [`PUNCTUATION`].
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##",
];
const PUNCTUATION: &str = "()[]{}<>.,;:?+-*/%&|^~!=#";

/// `text` has only `\n` for line ends.
pub fn lex(text: &str, file: usize) -> Result<Vec<Token>, Fault> {
    let (text, line_starts) = join_continued_lines(text);
    let mut tokens = Vec::new();
    let mut rest = text.as_str();
    loop {
        let start = rest.trim_start_matches([' ', '\t', '\x0b', '\x0c']);
        if start.is_empty() {
            return Ok(tokens);
        }
        let offset = text.len() - start.len();
        let line = line_starts.partition_point(|&line_start| line_start <= offset) as u32;
        let origin = Origin {
            file,
            line,
            index: tokens.len(),
        };
        let (kind, length) = first_token(start)
            .ok_or_else(|| origin.fault("this comment never ends; close it with `*/`"))?;
        let follows_comment = tokens
            .last()
            .is_some_and(|last: &Token| last.kind == Kind::Comment);
        tokens.push(Token {
            kind,
            text: start[..length].into(),
            origin,
            follows_space: start.len() < rest.len() || follows_comment,
            is_final: false,
        });
        rest = &start[length..];
    }
}

/// Removes each backslash that ends a line, and notes where the original lines now start.
fn join_continued_lines(text: &str) -> (String, Vec<usize>) {
    let mut joined = String::with_capacity(text.len());
    let mut line_starts = Vec::new();
    for line in text.split_inclusive('\n') {
        line_starts.push(joined.len());
        joined += line.strip_suffix("\\\n").unwrap_or(line);
    }
    (joined, line_starts)
}

/// The kind and length of the token that starts `text`. A comment without an end is none.
pub fn first_token(text: &str) -> Option<(Kind, usize)> {
    let length_until = |is_end: fn(char) -> bool| text.find(is_end).unwrap_or(text.len());
    Some(match text.as_bytes() {
        [b'\n', ..] => (Kind::Newline, 1),
        [b'/', b'/', ..] => (Kind::Comment, length_until(|c| c == '\n')),
        [b'/', b'*', ..] => (Kind::Comment, text[2..].find("*/")? + 4),
        [b'"', ..] => match string_length(text) {
            Some(length) => (Kind::String, length),
            None => (Kind::Stray, length_until(|c| c == '\n')),
        },
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(text)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (
            Kind::Word,
            length_until(|c| !c.is_ascii_alphanumeric() && c != '_'),
        ),
        [first, ..] if PUNCTUATION.as_bytes().contains(first) => {
            let operator = OPERATORS
                .iter()
                .find(|operator| text.starts_with(**operator));
            (
                Kind::Punctuation,
                operator.map_or(1, |operator| operator.len()),
            )
        }
        _ => (Kind::Stray, text.chars().next()?.len_utf8()),
    })
}

fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (index, byte) in text
        .bytes()
        .enumerate()
        .skip(1)
        .take_while(|&(_, byte)| byte != b'\n')
    {
        if byte == b'"' && !is_escaped {
            return Some(index + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// Takes suffixes and mistakes along with the digits, and leaves shaderc to judge them. It stops
/// at a second point, which starts a swizzle.
fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let mut has_point = false;
    let mut previous = ' ';
    let is_end = |character: char| {
        let continues = match character {
            '.' => !std::mem::replace(&mut has_point, true),
            '+' | '-' => !is_hex && matches!(previous, 'e' | 'E'),
            _ => character.is_ascii_alphanumeric() || character == '_',
        };
        previous = character;
        !continues
    };
    text.find(is_end).unwrap_or(text.len())
}

/// Refuses what GLSL has no character for. The error names it, as it may be invisible.
pub fn check_characters(tokens: &[Token]) -> Result<(), Fault> {
    for token in tokens {
        let stray = match token.kind {
            Kind::Stray => token.text.chars().next(),
            Kind::String => token.text.chars().find(|c| !matches!(c, ' '..='~' | '\t')),
            _ => None,
        };
        if let Some(character) = stray {
            return Err(token.origin.fault(format!(
                "{} (U+{:04X}) is not allowed outside a comment; delete or retype it",
                name_of(character),
                u32::from(character)
            )));
        }
    }
    Ok(())
}

fn name_of(character: char) -> String {
    match character {
        '\0' => "a NUL character".into(),
        '\u{a0}' | '\u{202f}' => "a no-break space".into(),
        '\u{ad}' => "a soft hyphen".into(),
        '\u{200b}'..='\u{200d}' | '\u{2060}' => "a zero-width character".into(),
        '\u{feff}' => "a byte order mark".into(),
        '\u{fffd}' => "a byte that is not UTF-8".into(),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => format!("the typographic dash `{character}`"),
        _ if character.is_whitespace() => "an unusual space".into(),
        _ if character.is_control() => "a control character".into(),
        _ => format!("the character `{character}`"),
    }
}

impl Token {
    /// Tokens in the same place, from a text of our own.
    pub fn code(&self, text: &str) -> Vec<Self> {
        let mut tokens = Vec::new();
        let mut rest = text;
        while let Some((kind, length)) = first_token(rest) {
            tokens.push(self.replaced(kind, &rest[..length]));
            rest = rest[length..].trim_start();
        }
        tokens
    }
}
