//! The `material()` convention, and what `export` makes of it.

mod convention;
mod maps;
mod tiles;
mod views;

use crate::support::*;

/// A shader with no `main`. `body` changes `it`, the default material, by `point`.
fn material(declarations: &str, body: &str) -> String {
    format!(
        "#include <vkmarble/material.glsl>\n{declarations}\n\
         Material material(Point point) {{\n    Material it = default_material();\n    {body}\n    return it;\n}}\n"
    )
}

/// With that shader as `m.frag`.
fn with_material(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.frag", material("", body));
    sandbox
}
