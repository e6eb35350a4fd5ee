//! Turns specialization constants into plain ones.
//!
//! The host never specializes, so the defaults are the values. With the ids gone, shaderc folds
//! them, and array lengths and workgroup sizes reach the checker as numbers.

use super::token::{Kind, Token, split_at_commas, trees};

const ID_QUALIFIERS: [&str; 4] = [
    "constant_id",
    "local_size_x_id",
    "local_size_y_id",
    "local_size_z_id",
];

pub fn freeze(tokens: &[Token]) -> Vec<Token> {
    let mut frozen: Vec<Token> = Vec::with_capacity(tokens.len());
    for tree in trees(tokens) {
        let is_layout = tree.first.is("(") && frozen.last().is_some_and(|last| last.is("layout"));
        if !is_layout || !tree.inside.iter().any(is_id) {
            frozen.extend_from_slice(tree.all);
            continue;
        }
        let mut kept = split_at_commas(tree.inside);
        kept.retain(|qualifier| !qualifier.first().is_some_and(is_id));
        if kept.is_empty() {
            frozen.pop();
        } else {
            let punctuation = |text| tree.first.replaced(Kind::Punctuation, text);
            frozen.push(punctuation("("));
            frozen.extend(kept.join(&punctuation(",")));
            frozen.push(punctuation(")"));
        }
    }
    frozen
}

/// shaderc ignores the letter case of layout qualifiers.
fn is_id(token: &Token) -> bool {
    ID_QUALIFIERS
        .iter()
        .any(|id| id.eq_ignore_ascii_case(&token.text))
}
