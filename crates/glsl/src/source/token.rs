//! Tokens, and ways to walk over them.

use std::rc::Rc;

/// Where a token was written. One that comes out of a macro's body has the origin of the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: usize,
    pub line: u32,
    /// Among the file's tokens.
    pub index: usize,
}

impl Origin {
    /// The top of the shader's own file.
    pub const START: Self = Self {
        file: 0,
        line: 1,
        index: 0,
    };

    pub fn shares_line_with(self, other: Self) -> bool {
        (self.file, self.line) == (other.file, other.line)
    }

    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault {
            origin: self,
            message: message.into(),
        }
    }
}

/// An error that has not yet been given its path and its line of source.
pub struct Fault {
    pub origin: Origin,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    Punctuation,
    Comment,
    Newline,
    /// A character that GLSL does not have.
    Stray,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub origin: Origin,
    /// This tells `#define f(x)` from `#define f (x)`.
    pub follows_space: bool,
    /// The word appeared inside the macro of its own name, and must never be expanded.
    pub is_final: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn opens(&self) -> bool {
        matches!(&*self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(&*self.text, ")" | "]" | "}")
    }

    /// Another token in the same place.
    pub fn replaced(&self, kind: Kind, text: &str) -> Self {
        Self {
            kind,
            text: text.into(),
            is_final: false,
            ..*self
        }
    }
}

pub fn spelled(tokens: &[Token]) -> String {
    let texts: Vec<&str> = tokens.iter().map(|token| &*token.text).collect();
    texts.join(" ")
}

/// One token, or a bracket with everything up to its partner.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub first: &'a Token,
    pub inside: &'a [Token],
    pub all: &'a [Token],
}

/// The top level of `tokens`. A bracket that is never closed takes all the rest.
pub fn trees(mut tokens: &[Token]) -> impl Iterator<Item = Tree<'_>> {
    std::iter::from_fn(move || {
        let first = tokens.first()?;
        let mut depth = 0;
        let last = tokens.iter().position(|token| {
            depth += i32::from(token.opens()) - i32::from(token.closes());
            depth <= 0
        });
        let inside = tokens
            .get(1..last.unwrap_or(tokens.len()))
            .unwrap_or_default();
        let all;
        (all, tokens) = tokens.split_at(last.map_or(tokens.len(), |last| last + 1));
        Some(Tree { first, inside, all })
    })
}

/// Splits at the commas that are outside brackets.
pub fn split_at_commas(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        depth == 0 && token.is(",")
    };
    tokens.split(is_separator).collect()
}
