//! Integer expressions, for `#if` and `#line`.

use super::token::{Kind, Token};
use crate::limits;

/// From the loosest to the tightest.
const BINARY_OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The value, or `None` for a malformed expression or a division by zero. A name counts as 0.
pub fn evaluate(tokens: &[Token]) -> Option<i32> {
    let (value, rest) = evaluate_first(tokens)?;
    rest.is_empty().then_some(value)
}

/// The value of the expression that starts `tokens`, and what follows it.
pub fn evaluate_first(tokens: &[Token]) -> Option<(i32, &[Token])> {
    let mut parser = Parser { rest: tokens };
    let value = parser.binary(0, 0).ok()??;
    Some((value, parser.rest))
}

struct Malformed;

/// A well-formed expression may still have no value, which `0 && 1 / 0` must survive.
type Parsed = Result<Option<i32>, Malformed>;

struct Parser<'a> {
    rest: &'a [Token],
}

impl Parser<'_> {
    fn binary(&mut self, loosest: usize, depth: usize) -> Parsed {
        let mut left = self.operand(depth)?;
        while let [operator, rest @ ..] = self.rest
            && let Some(level) = BINARY_OPERATORS
                .iter()
                .position(|level| level.contains(&&*operator.text))
            && level >= loosest
        {
            self.rest = rest;
            let right = self.binary(level + 1, depth + 1)?;
            left = left.and_then(|left| apply(&operator.text, left, right));
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        let token = self
            .rest
            .split_off_first()
            .filter(|_| depth < limits::NESTING)
            .ok_or(Malformed)?;
        Ok(match &*token.text {
            "+" => self.operand(depth + 1)?,
            "-" => self.operand(depth + 1)?.map(i32::wrapping_neg),
            "~" => self.operand(depth + 1)?.map(|value| !value),
            "!" => self.operand(depth + 1)?.map(|value| i32::from(value == 0)),
            "(" => {
                let value = self.binary(0, depth + 1)?;
                self.rest
                    .split_off_first()
                    .filter(|token| token.is(")"))
                    .ok_or(Malformed)?;
                value
            }
            text if token.kind == Kind::Number => Some(integer(text).ok_or(Malformed)?),
            _ if token.kind == Kind::Word => Some(0),
            _ => return Err(Malformed),
        })
    }
}

fn integer(text: &str) -> Option<i32> {
    let (digits, radix) = match text.trim_end_matches(['u', 'U']) {
        hex if hex.starts_with("0x") || hex.starts_with("0X") => (&hex[2..], 16),
        octal if octal.starts_with('0') => (octal, 8),
        decimal => (decimal, 10),
    };
    u32::from_str_radix(digits, radix)
        .ok()
        .map(u32::cast_signed)
}

fn apply(operator: &str, left: i32, right: Option<i32>) -> Option<i32> {
    Some(match operator {
        "||" => i32::from(left != 0 || right? != 0),
        "&&" => i32::from(left != 0 && right? != 0),
        "|" => left | right?,
        "^" => left ^ right?,
        "&" => left & right?,
        "==" => i32::from(left == right?),
        "!=" => i32::from(left != right?),
        "<" => i32::from(left < right?),
        ">" => i32::from(left > right?),
        "<=" => i32::from(left <= right?),
        ">=" => i32::from(left >= right?),
        "<<" => left.wrapping_shl(right?.cast_unsigned()),
        ">>" => left.wrapping_shr(right?.cast_unsigned()),
        "+" => left.wrapping_add(right?),
        "-" => left.wrapping_sub(right?),
        "*" => left.wrapping_mul(right?),
        "/" => left.checked_div(right?)?,
        _ => left.checked_rem(right?)?,
    })
}
