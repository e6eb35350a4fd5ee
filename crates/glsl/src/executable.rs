//! A shader as one driver gets it, with what the host must bind for it.

use crate::spirv::{self, Module, Workarounds};
use crate::{Diagnostic, Diagnostics, Shader, Stage, backend, blame};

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
    /// Rewrites the shader, and has the result validated if it is new.
    pub fn new(shader: &Shader, workarounds: Workarounds) -> Result<Self, Diagnostics> {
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
        let spirv = module.words();
        if (tables.is_some() || status.is_some()) && !shader.is_prebuilt {
            let place = &shader.interface.main_place;
            let failed = |failure: backend::Failure| Diagnostic::error(place, failure.to_string());
            if let Some(invalid) = backend::validate(&spirv).map_err(failed)? {
                return Err(blame::rewrite(&invalid, place).into());
            }
        }
        Ok(Self {
            spirv,
            tables,
            status,
        })
    }
}
