//! A shader as one driver gets it, with what the host must bind for it.

use crate::spirv::{self, Module, Workarounds};
use crate::{Shader, Stage};

/// Its bindings are in the descriptor set [`HOST_SET`](crate::HOST_SET), and differ between the
/// stages of a draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Executable {
    pub spirv: Vec<u32>,
    /// The binding and the contents of a storage buffer that holds its large constants.
    pub tables: Option<(u32, Vec<u32>)>,
    /// The binding of a uniform buffer that holds a [`Status`](crate::Status).
    pub status: Option<u32>,
}

impl Executable {
    pub fn new(shader: &Shader, workarounds: Workarounds) -> Self {
        let (tables_binding, status_binding) = match shader.stage {
            Stage::Vertex | Stage::Compute => (64, 65),
            Stage::Fragment => (66, 67),
        };
        let mut module = Module::parse(&shader.spirv).expect("this crate wrote it");
        let (mut tables, mut status) = (None, None);
        if let Some((new, words)) = spirv::tables::extract(&module, tables_binding) {
            module = new;
            tables = Some((tables_binding, words));
        }
        if let Some(new) =
            spirv::workarounds::add(&module, shader.stage, workarounds, status_binding)
        {
            module = new;
            status = Some(status_binding);
        }
        Self {
            spirv: module.words(),
            tables,
            status,
        }
    }
}
