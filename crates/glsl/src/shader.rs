//! The result of a compile.

use std::path::{Path, PathBuf};

use rspirv::spirv::Op;

use crate::spirv::Module;
use crate::{Diagnostic, Interface, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

impl Stage {
    /// The stage that `.vert`, `.frag` or `.comp` names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "vert" => Some(Self::Vertex),
            "frag" => Some(Self::Fragment),
            "comp" => Some(Self::Compute),
            _ => None,
        }
    }
}

/// A shader that compiled and passed the checker.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    pub path: PathBuf,
    pub stage: Stage,
    /// Holds no paths and no line numbers, so equal code gives equal words.
    pub spirv: Vec<u32>,
    /// The file defines `mainImage`, and was given a `main` that calls it.
    pub is_shadertoy: bool,
    pub warnings: Vec<Diagnostic>,
    pub interface: Interface,
}

impl Shader {
    /// This shader with the push constants that `is_frozen` picks fixed at their values in `block`,
    /// which lavapipe compiles about a third sooner.
    ///
    /// `None` if it reads none of them, or has a loop, which a driver might then unroll.
    pub fn frozen(&self, block: &[u8], is_frozen: impl Fn(&Member) -> bool) -> Option<Self> {
        let members = self.interface.push_constants.iter();
        let members = Vec::from_iter(members.filter(|member| member.used && is_frozen(member)));
        if members.is_empty() {
            return None;
        }
        let module = Module::parse(&self.spirv).ok()?;
        if module.all(Op::LoopMerge).next().is_some() {
            return None;
        }
        let spirv = module.frozen(|offset| {
            members
                .iter()
                .find(|member| member.bytes().contains(&offset))?;
            Some(u32::from_ne_bytes(
                *block.get(offset as usize..)?.first_chunk()?,
            ))
        });
        Some(Self {
            spirv,
            ..self.clone()
        })
    }
}
