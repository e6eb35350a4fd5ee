//! A value of any type, on its way from a shader to the host as a list of words.

use std::fmt;

use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{Op, Word};

use crate::Scalar;
use crate::spirv::{Editor, Module};

/// Of a longer array or struct, only this many numbers are kept.
const MOST_SCALARS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Float(f32),
    Int(i32),
    Uint(u32),
    Bool(bool),
    /// A vector, an array, or the columns of a matrix.
    List(Vec<Value>),
    Struct(Vec<(String, Value)>),
    /// The rest of an array or a struct that is too long.
    Omitted,
}

/// The type of a [`Value`].
#[derive(Clone)]
pub enum Layout {
    Scalar(Scalar),
    List(Box<Layout>, u32),
    Struct(Vec<(String, Layout)>),
}

/// A number inside a value.
#[derive(Clone)]
pub struct Leaf {
    /// The indices that lead to it.
    pub path: Vec<u32>,
    pub scalar: Scalar,
}

impl Layout {
    /// An image or a sampler has none.
    pub fn of(module: &Module, ty: Word) -> Option<Self> {
        if let Some((element, length)) = module.elements(ty) {
            return Some(Self::List(Box::new(Self::of(module, element)?), length));
        }
        if module.op(ty) != Op::TypeStruct {
            return Some(Self::Scalar(module.plain_type(ty)?.scalar));
        }
        let member = |(index, member)| {
            let name = module.name(ty, Some(index)).to_owned();
            Some((name, Self::of(module, member)?))
        };
        let members: Option<_> = module.members(ty).map(member).collect();
        members.map(Self::Struct)
    }

    /// Those that are kept, in order.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.gather(&mut Vec::new(), &mut leaves);
        leaves
    }

    fn gather(&self, path: &mut Vec<u32>, leaves: &mut Vec<Leaf>) {
        if let Self::Scalar(scalar) = *self {
            let path = path.clone();
            return leaves.push(Leaf { path, scalar });
        }
        for (index, part) in (0..).zip(self.parts()) {
            if leaves.len() == MOST_SCALARS {
                return;
            }
            path.push(index);
            part.gather(path, leaves);
            path.pop();
        }
    }

    fn parts(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        match self {
            Self::Scalar(_) => Box::new(std::iter::empty()),
            Self::List(element, length) => {
                Box::new(std::iter::repeat_n(&**element, *length as usize))
            }
            Self::Struct(members) => Box::new(members.iter().map(|(_, member)| member)),
        }
    }

    /// Emits the bits of each leaf of `value`.
    pub fn emit_words(&self, editor: &mut Editor, value: Word) -> Vec<Word> {
        let leaves = self.leaves();
        leaves.iter().map(|it| it.bits(editor, value)).collect()
    }

    /// The reverse, which takes its words off the start of `words`.
    pub fn read(&self, words: &mut impl Iterator<Item = u32>) -> Value {
        let mut left = MOST_SCALARS;
        self.read_up_to(&mut left, words)
    }

    fn read_up_to(&self, left: &mut usize, words: &mut impl Iterator<Item = u32>) -> Value {
        if *left == 0 {
            return Value::Omitted;
        }
        if let Self::Scalar(scalar) = self {
            *left -= 1;
            let bits = words.next().unwrap_or_default();
            return match scalar {
                Scalar::Float => Value::Float(f32::from_bits(bits)),
                Scalar::Int => Value::Int(bits.cast_signed()),
                Scalar::Uint => Value::Uint(bits),
                Scalar::Bool => Value::Bool(bits != 0),
            };
        }
        let mut parts = Vec::new();
        for part in self.parts() {
            parts.push(part.read_up_to(left, words));
            if parts.last() == Some(&Value::Omitted) {
                break;
            }
        }
        match self {
            Self::Struct(members) => {
                let names = members.iter().map(|(name, _)| name.clone());
                Value::Struct(names.zip(parts).collect())
            }
            _ => Value::List(parts),
        }
    }
}

impl Leaf {
    /// Emits this part of `whole`.
    pub fn extract(&self, editor: &mut Editor, whole: Word) -> Word {
        if self.path.is_empty() {
            return whole;
        }
        let ty = editor.scalar_type(self.scalar);
        let mut operands = vec![IdRef(whole)];
        operands.extend(self.path.iter().copied().map(LiteralBit32));
        editor.compute_with(Op::CompositeExtract, ty, operands)
    }

    fn bits(&self, editor: &mut Editor, whole: Word) -> Word {
        let (value, uint) = (self.extract(editor, whole), editor.uint_type());
        match self.scalar {
            Scalar::Uint => value,
            Scalar::Float | Scalar::Int => editor.compute(Op::Bitcast, uint, &[value]),
            Scalar::Bool => {
                let (one, zero) = (editor.uint(1), editor.uint(0));
                editor.compute(Op::Select, uint, &[value, one, zero])
            }
        }
    }
}

impl Value {
    /// Every number in it, in order. `true` is 1.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Float(number) => vec![f64::from(*number)],
            Self::Int(number) => vec![f64::from(*number)],
            Self::Uint(number) => vec![f64::from(*number)],
            Self::Bool(truth) => vec![f64::from(*truth)],
            Self::List(parts) => parts.iter().flat_map(Self::numbers).collect(),
            Self::Struct(members) => members.iter().flat_map(|(_, it)| it.numbers()).collect(),
            Self::Omitted => Vec::new(),
        }
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().iter().all(|number| number.is_finite())
    }
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(numbers: [f32; N]) -> Self {
        Self::List(numbers.map(Self::Float).into())
    }
}

/// The precision is the most significant digits of a float, and is 6 by default.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Float(number) => f.write_str(&rounded(*number, f.precision().unwrap_or(6))),
            Self::Int(number) => write!(f, "{number}"),
            Self::Uint(number) => write!(f, "{number}u"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Omitted => f.write_str("…"),
            Self::List(parts) => {
                f.write_str("(")?;
                for (index, part) in parts.iter().enumerate() {
                    f.write_str(comma(index))?;
                    part.fmt(f)?;
                }
                f.write_str(")")
            }
            Self::Struct(members) => {
                f.write_str("{")?;
                for (index, (name, member)) in members.iter().enumerate() {
                    write!(f, "{}{name}: ", comma(index))?;
                    member.fmt(f)?;
                }
                f.write_str("}")
            }
        }
    }
}

fn rounded(number: f32, digits: usize) -> String {
    if number.is_nan() {
        return "nan".into();
    }
    let text = format!("{number:.*e}", digits.max(1) - 1);
    let number = text.parse().unwrap_or(number);
    match number == 0.0 || (1e-4..1e7).contains(&number.abs()) {
        true => format!("{number}"),
        false => format!("{number:e}"),
    }
}
