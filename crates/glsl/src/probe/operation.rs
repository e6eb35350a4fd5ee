//! What the source calls an instruction.

use std::fmt;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralExtInstInteger};
use rspirv::spirv::{GlslStd450Op, Op, StorageClass, Word};

use super::value::Value;
use crate::spirv::{Module, id_at};

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Operator(&'static str),
    Function(String),
    /// Of the image or the buffer with this name. A sampler that came as a parameter has none.
    Read(Option<String>),
    /// Of an input, a uniform or a shared variable.
    Load(String),
    /// The compiler worked the value out.
    Constant,
    /// It was first seen as it was put out.
    Output,
}

impl Operation {
    pub(super) fn of(module: &Module, instruction: &Instruction) -> Self {
        if let Some(function) = glsl_function(module, instruction) {
            let name = match function {
                GlslStd450Op::Atan2 => "atan".to_owned(),
                GlslStd450Op::MatrixInverse => "inverse".to_owned(),
                _ => format!("{function:?}"),
            };
            let is_typed = name.starts_with('F') && name[1..].starts_with(char::is_uppercase);
            return Self::Function(name[usize::from(is_typed)..].to_lowercase());
        }
        let name = instruction.class.opname;
        match instruction.class.opcode {
            Op::FAdd => Self::Operator("+"),
            Op::FSub => Self::Operator("-"),
            Op::FDiv => Self::Operator("/"),
            Op::FMod => Self::Function("mod".into()),
            Op::Bitcast => Self::Function("uintBitsToFloat".into()),
            Op::Load => Self::load(module, module.variable_behind(id_at(instruction, 0))),
            _ if name == "FMul" || name.contains("Times") => Self::Operator("*"),
            _ if name.starts_with("Image") => Self::Read(image_name(module, instruction)),
            _ => Self::Function(name.replace("DPd", "dFd").replace("Dot", "dot")),
        }
    }

    fn load(module: &Module, variable: Word) -> Self {
        let block = module.name(module.value_type(variable), None).to_owned();
        match (module.storage_class(variable), module.name(variable, None)) {
            (Some(StorageClass::StorageBuffer), _) => Self::Read(Some(block)),
            (Some(StorageClass::Input), name) => {
                Self::Load(format!("`{name}`, which the vertex shader wrote"))
            }
            (Some(StorageClass::Workgroup), name) => Self::Load(format!("the shared `{name}`")),
            _ => Self::Load("a parameter or a uniform".into()),
        }
    }

    /// As in `pow(-1, 0.5)`.
    pub fn with(&self, operands: &[Value]) -> impl fmt::Display {
        let operands = Vec::from_iter(operands.iter().map(Value::to_string));
        let place = operands.first().map(|it| format!(" at {it}"));
        let place = place.unwrap_or_default();
        match self {
            Self::Operator(symbol) if operands.is_empty() => format!("`{symbol}`"),
            Self::Operator(symbol) => operands.join(&format!(" {symbol} ")),
            Self::Function(name) => format!("{name}({})", operands.join(", ")),
            Self::Read(Some(name)) => format!("`{name}`{place}"),
            Self::Read(None) => format!("an image{place}"),
            Self::Load(what) => what.clone(),
            Self::Output => "the output".to_owned(),
            Self::Constant => "a constant".to_owned(),
        }
    }
}

/// The built-in function that an `OpExtInst` calls.
pub fn glsl_function(module: &Module, instruction: &Instruction) -> Option<GlslStd450Op> {
    match instruction.operands[..] {
        [IdRef(set), LiteralExtInstInteger(number), ..] if set == module.glsl_functions() => {
            GlslStd450Op::from_u32(number)
        }
        _ => None,
    }
}

fn image_name(module: &Module, instruction: &Instruction) -> Option<String> {
    let mut id = id_at(instruction, 0);
    while matches!(module.op(id), Op::Load | Op::Image | Op::SampledImage) {
        id = id_at(module.definition(id), 0);
    }
    (module.op(id) == Op::Variable).then(|| module.name(id, None).to_owned())
}
