//! Bounds the depth of the syntax tree, over which shaderc recurses without looking.

use super::token::{Fault, Kind, Token, trees};
use crate::limits;

pub fn check(tokens: &[Token]) -> Result<(), Fault> {
    depth_of(tokens, 0).map(drop)
}

/// An upper bound: each operator and comma may add a level above the deepest bracket.
fn depth_of(tokens: &[Token], nesting: usize) -> Result<usize, Fault> {
    let (mut commas, mut operators, mut bracket) = (0, 0, 0);
    let (mut deepest_item, mut deepest) = (0, 0);
    for tree in trees(tokens) {
        let token = tree.first;
        if token.opens() {
            if nesting == limits::NESTING {
                return Err(token
                    .origin
                    .fault(format!("brackets nest more than {} deep", limits::NESTING)));
            }
            bracket = bracket.max(depth_of(tree.inside, nesting + 1)?);
        }
        match &*token.text {
            "," => (commas, operators, bracket) = (commas + 1, 0, 0),
            _ if token.kind == Kind::Punctuation => operators += 1,
            _ => {}
        }
        deepest_item = deepest_item.max(operators + bracket);
        deepest = deepest.max(commas + deepest_item);
        if deepest > limits::EXPRESSION_DEPTH {
            return Err(token.origin.fault(format!(
                "this expression or list has more than {} terms; split it up",
                limits::EXPRESSION_DEPTH
            )));
        }
        if token.is(";") {
            (commas, operators, bracket, deepest_item) = (0, 0, 0, 0);
        } else if token.is("{") {
            (operators, bracket) = (0, 0);
        }
    }
    Ok(deepest)
}
