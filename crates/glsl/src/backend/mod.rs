//! shaderc and the SPIR-V validator. They run in a child process, which is in `child/`, so that a
//! crash, an endless compile or a want of memory costs one error.

mod process;
mod program;
mod protocol;

use std::borrow::Cow;

use crate::Stage;
pub use process::{Failure, time_in_tools};
use protocol::Message;
pub use protocol::UNIT_NAME;

/// shaderc's output, with line numbers that count in the expanded text.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    /// Empty if the log has errors.
    pub spirv: Cow<'static, [u32]>,
    pub log: Cow<'static, str>,
}

/// The validator's first complaint.
pub struct Invalid {
    pub message: String,
    /// Among the module's instructions, if it names one.
    pub instruction: Option<usize>,
}

pub fn compile(glsl: &str, stage: Stage) -> Result<Compiled, Failure> {
    let shaderc_shader_kind = match stage {
        Stage::Vertex => 0,
        Stage::Fragment => 1,
        Stage::Compute => 2,
    };
    let reply = process::ask(&Message {
        words: vec![shaderc_shader_kind],
        text: glsl.to_owned(),
    })?;
    Ok(Compiled {
        spirv: reply.words.into(),
        log: reply.text.into(),
    })
}

pub fn validate(spirv: &[u32]) -> Result<Option<Invalid>, Failure> {
    let reply = process::ask(&Message {
        words: spirv.to_vec(),
        ..Message::default()
    })?;
    Ok(reply.words.first().map(|&number| Invalid {
        message: reply.text,
        instruction: (number as usize).checked_sub(1),
    }))
}
