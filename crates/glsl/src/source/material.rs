//! Finds a fragment shader's `Material material(Point point)`.

use super::preprocessor::Program;
use super::token::{Fault, Kind, Origin, Tree, trees};
use super::wrapper::definition;

/// In the library. It lights a material, and has the `main` for a shader with none.
pub const STUDIO_WRAPPER: &str = "studio/surface.glsl";
pub const ENTRY_POINT: &str = "material";

/// `<vkmarble/material.glsl>` defines it. Without that, `material` is a name like any other.
pub const MACRO: &str = "VKMARBLE_MATERIAL";

/// Whether a fragment shader defines `material`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MaterialFunction {
    Absent,
    /// It draws with its `main`.
    BesideMain,
    /// The studio lights it.
    Alone,
}

impl MaterialFunction {
    pub(super) fn find(program: &Program) -> Result<Self, Fault> {
        let has_main = definition(&program.tokens, "main").is_some();
        let name = program.tokens[0].replaced(Kind::Word, MACRO);
        let is_included = program.macros.is_defined(&name);
        let Some(origin) = definition(&program.tokens, ENTRY_POINT) else {
            if is_included && !has_main {
                let message = "the shader needs a `Material material(Point point)`, or a `main`";
                return Err(Origin::START.fault(message));
            }
            return Ok(Self::Absent);
        };
        let trees: Vec<Tree> = trees(&program.tokens).collect();
        let fits = trees.array_windows().any(|[ty, name, list]| {
            let is_named = ty.first.is("Material") && name.first.is(ENTRY_POINT);
            let is_alone = !list.inside.iter().any(|token| token.is(","));
            is_named && is_alone && list.inside.iter().any(|token| token.is("Point"))
        });
        match (is_included, fits, has_main) {
            (true, true, true) => Ok(Self::BesideMain),
            (true, true, false) => Ok(Self::Alone),
            (true, false, _) => Err(origin.fault("write it as `Material material(Point point)`")),
            (false, _, true) => Ok(Self::Absent),
            (false, _, false) => Err(origin
                .fault("a shader with no `main` needs `#include <vkmarble/material.glsl>` first")),
        }
    }
}
