//! Refusing a scene, with the line to blame.

use vkmarble_glsl::{Diagnostic, Diagnostics, Place};

pub type Loaded<T> = Result<T, Diagnostics>;

pub fn refuse<T>(place: &Place, message: impl Into<String>) -> Loaded<T> {
    Err(Diagnostic::error(place, message).into())
}
