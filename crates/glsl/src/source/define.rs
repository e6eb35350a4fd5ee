//! A macro from the command line.

use std::str::FromStr;

use super::lexer;
use super::token::{Kind, Origin};

/// `NAME=VALUE`, or `NAME` for `NAME=1`. It wins over a `#define` of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct Define {
    pub(super) name: String,
    pub(super) value: String,
}

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        if lexer::first_token(name) != Some((Kind::Word, name.len())) {
            return Err("write NAME or NAME=VALUE, with a name as in GLSL".into());
        }
        let tokens = lexer::lex(value, Origin::START.file).map_err(|fault| fault.message)?;
        if (tokens.iter()).any(|token| matches!(token.kind, Kind::Newline | Kind::Comment)) {
            return Err("the value must be one line, with no comment".into());
        }
        lexer::check_characters(&tokens).map_err(|fault| fault.message)?;
        Ok(Self {
            name: name.into(),
            value: value.into(),
        })
    }
}
