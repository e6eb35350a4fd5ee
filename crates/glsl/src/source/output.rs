//! The preprocessor's output, in which a file that comes twice declares nothing twice.

use std::collections::HashSet;

use super::token::{Fault, Origin, Token, spelled};
use crate::limits;

#[derive(Default)]
pub struct Output {
    pub tokens: Vec<Token>,
    /// Of brackets. Later steps recurse into them.
    depth: usize,
    /// Where the unfinished global declaration starts in `tokens`.
    start: usize,
    /// The open brace is a function's, so no `;` will follow its partner.
    is_in_function: bool,
    declared: HashSet<(Origin, String)>,
}

impl Output {
    pub fn is_between_declarations(&self) -> bool {
        self.start == self.tokens.len()
    }

    pub fn push(&mut self, token: Token) -> Result<(), Fault> {
        if self.depth == 0 && token.is("{") {
            self.is_in_function = self.tokens.last().is_some_and(|last| last.is(")"));
        }
        self.depth =
            (self.depth + usize::from(token.opens())).saturating_sub(token.closes().into());
        if self.depth > limits::NESTING {
            let message = format!("brackets nest more than {} deep", limits::NESTING);
            return Err(token.origin.fault(message));
        }
        let is_end = self.depth == 0 && (token.is(";") || (token.is("}") && self.is_in_function));
        self.tokens.push(token);
        if is_end {
            self.end_declaration();
        }
        Ok(())
    }

    /// Drops the same text from the same place, which could only be an error or change nothing.
    fn end_declaration(&mut self) {
        let declaration = &self.tokens[self.start..];
        let key = (declaration[0].origin, spelled(declaration));
        if !sets_a_default(declaration) && !self.declared.insert(key) {
            self.tokens.truncate(self.start);
        }
        self.start = self.tokens.len();
    }
}

/// As `precision highp float;` and `layout(row_major) uniform;` do, until the next of their kind.
fn sets_a_default(declaration: &[Token]) -> bool {
    declaration[0].is("precision")
        || matches!(declaration, [.., last, _] if last.is("uniform") || last.is("buffer"))
}
