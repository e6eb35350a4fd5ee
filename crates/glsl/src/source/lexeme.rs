//! A text's tokens as they are written, for a caller that must tell what kind of shader it has.

use std::rc::Rc;

use super::lexer;
use super::token::Kind;
use crate::{decode, normalize_line_ends};

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub text: Rc<str>,
    /// Counted from 1.
    pub line: u32,
}

/// All but comments and line ends, as the compiler would split `text`. There are none if a comment
/// never ends.
pub fn lexemes(text: &str) -> Vec<Lexeme> {
    let text = normalize_line_ends(&decode(text.as_bytes()));
    let tokens = lexer::lex(&text, 0).unwrap_or_default().into_iter();
    let code = tokens.filter(|token| !matches!(token.kind, Kind::Comment | Kind::Newline));
    code.map(|token| Lexeme {
        text: token.text,
        line: token.origin.line,
    })
    .collect()
}
