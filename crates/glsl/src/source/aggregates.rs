//! Bounds the size of arrays and structs before shaderc sees them.
//!
//! shaderc walks a type field by field, and copies a constant element by element, so thirty short
//! declarations that each double the last would keep it busy for hours. The sizes here are
//! estimates. The exact ones are checked in the SPIR-V.

use std::collections::HashMap;

use super::declarations::{Declaration, Form};
use super::expression;
use super::token::{Fault, Kind, Token};
use crate::limits;

pub fn check(globals: &[Declaration]) -> Result<(), Fault> {
    let mut known = Known::default();
    globals
        .iter()
        .try_for_each(|global| known.measure(global).map(drop))
}

#[derive(Clone, Copy)]
struct Extent {
    elements: u64,
    depth: usize,
}

const SINGLE: Extent = Extent {
    elements: 1,
    depth: 0,
};

/// What the declarations so far have named. Scopes are ignored: the latest one wins.
#[derive(Default)]
struct Known<'a> {
    records: HashMap<&'a str, Extent>,
    integers: HashMap<&'a str, Option<i32>>,
    constant_elements: HashMap<&'a str, u64>,
    folded_elements: u64,
    functions: usize,
}

impl<'a> Known<'a> {
    fn measure(&mut self, declaration: &'a Declaration) -> Result<Extent, Fault> {
        let Declaration { name, ty, form } = declaration;
        let fault = |problem: String| Err(name.origin.fault(format!("`{}` {problem}", name.text)));
        let mut extent = SINGLE;
        match form {
            Form::Function(variables) => {
                self.functions += 1;
                if self.functions > limits::FUNCTIONS {
                    return fault(format!(
                        "exceeds the limit of {} functions",
                        limits::FUNCTIONS
                    ));
                }
                for variable in variables {
                    self.measure(variable)?;
                }
            }
            Form::Record(members) => {
                extent.elements = 0;
                for member in members {
                    let member = self.measure(member)?;
                    extent.elements += member.elements;
                    extent.depth = extent.depth.max(member.depth + 1);
                }
                self.records.insert(&name.text, extent);
            }
            Form::Variable {
                is_const,
                lengths,
                initializer,
            } => {
                let record = self.records.get(&**ty).copied();
                extent = record.unwrap_or(SINGLE);
                extent.depth += lengths.len();
                for length in lengths {
                    let length = self.evaluate(length).unwrap_or(1).max(1);
                    extent.elements = extent.elements.saturating_mul(length as u64);
                }
                if *is_const {
                    self.integers.insert(&name.text, self.evaluate(initializer));
                }
                if *is_const && extent.depth > 0 {
                    extent.elements = extent.elements.max(self.copied_by(initializer));
                    self.constant_elements.insert(&name.text, extent.elements);
                    self.folded_elements = self.folded_elements.saturating_add(extent.elements);
                }
            }
        }
        if extent.elements > limits::ELEMENTS {
            fault(format!(
                "has more than {} elements; make it smaller, or use an image",
                limits::ELEMENTS
            ))
        } else if self.folded_elements > limits::FOLDED_ELEMENTS {
            fault(format!(
                "brings the constants to more than {} elements; use an image",
                limits::FOLDED_ELEMENTS
            ))
        } else if extent.depth > limits::STRUCT_DEPTH {
            fault(format!(
                "nests structs and arrays more than {} deep",
                limits::STRUCT_DEPTH
            ))
        } else {
            Ok(extent)
        }
    }

    fn evaluate(&self, tokens: &[Token]) -> Option<i32> {
        expression::evaluate(tokens, &|name| *self.integers.get(name)?)
    }

    /// The elements of the constants that `initializer` mentions whole.
    fn copied_by(&self, initializer: &[Token]) -> u64 {
        let whole = initializer
            .windows(2)
            .filter(|pair| !pair[1].is("[") && !pair[1].is("."));
        let words = whole
            .map(|pair| &pair[0])
            .filter(|token| token.kind == Kind::Word);
        words
            .filter_map(|word| self.constant_elements.get(&*word.text))
            .sum()
    }
}
