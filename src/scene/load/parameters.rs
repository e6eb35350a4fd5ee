//! A scene's parameters, gathered from its shaders, and the values that its manifest gives them.

use std::sync::Arc;

use indexmap::IndexMap;
use vkmarble_glsl::{Diagnostic, Member, Place, Scalar, Shader, Type};

use crate::scene::errors::{Loaded, refuse};
use crate::scene::hints::Hints;
use crate::scene::manifest::{Document, Named};
use crate::scene::{Assignments, Literal, Parameter, Value, unknown};

/// One parameter for each name among the push constants and loose uniforms, in the order first seen.
pub fn gather<'a>(shaders: impl Iterator<Item = &'a Arc<Shader>>) -> Loaded<Vec<Parameter>> {
    let mut declarations: IndexMap<&str, Vec<&Member>> = IndexMap::new();
    for member in shaders.flat_map(|shader| shader.interface.parameters()) {
        declarations.entry(&member.name).or_default().push(member);
    }
    declarations
        .values()
        .map(|members| unite(members))
        .collect()
}

fn unite(members: &[&Member]) -> Loaded<Parameter> {
    let Member {
        name, ty, place, ..
    } = members[0];
    let conflict = |here: &Place, message: String, there: &Place| {
        Err(Diagnostic::error(here, message)
            .note(there, "the other is here")
            .into())
    };
    let mut parameter = bare(name, *ty);
    let mut defaults = Vec::new();
    for member in members {
        if member.ty != *ty {
            return conflict(
                &member.place,
                format!(
                    "`{name}` is {} here and {ty} elsewhere, but one name is one parameter",
                    member.ty
                ),
                place,
            );
        }
        let hints = Hints::parse(&member.comment, *ty)
            .map_err(|error| Diagnostic::error(&member.place, error.to_string()))?;
        let written = [
            hints.default.clone(),
            member.initializer.clone().map(Literal),
        ];
        defaults.extend(written.into_iter().flatten().map(|it| (it, &member.place)));
        if !parameter.hints.merge(hints) {
            return conflict(
                &member.place,
                format!("`{name}` has two different lists of @choices"),
                place,
            );
        }
    }
    for (index, (literal, here)) in defaults.iter().enumerate() {
        let value = parameter
            .parse(literal)
            .map_err(|error| Diagnostic::error(here, format!("in its default: {error}")))?;
        if index > 0 && value != parameter.default {
            return conflict(
                here,
                format!("`{name}` has two different defaults: keep one"),
                defaults[0].1,
            );
        }
        parameter.default = value;
    }
    Ok(parameter)
}

fn bare(name: &str, ty: Type) -> Parameter {
    Parameter {
        name: name.to_owned(),
        ty,
        hints: Hints::default(),
        default: Value::default(),
        saved: None,
    }
}

/// Reads `[values]` or a preset.
///
/// A name that no shader declares is an error, unless there is a list of `leftovers` to report it
/// to. Presets get one, so that renaming a parameter does not wait on mending every preset.
pub fn assignments(
    table: &Named<toml::Value>,
    parameters: &[Parameter],
    document: &Document,
    mut leftovers: Option<&mut IndexMap<String, Place>>,
) -> Loaded<Assignments> {
    let names = || parameters.iter().map(|parameter| &parameter.name);
    let mut assignments = Assignments::new();
    for (name, written) in table {
        let place = || document.place(written);
        let Some(parameter) = parameters.iter().find(|parameter| parameter.name == *name) else {
            match &mut leftovers {
                Some(leftovers) => leftovers.entry(name.clone()).or_insert_with(place),
                None => return refuse(&place(), unknown("parameter", name, names())),
            };
            continue;
        };
        if parameter.is_clock() {
            return refuse(
                &place(),
                format!("`{name}` is driven by the clock: set it with --time"),
            );
        }
        let value = parameter
            .parse(&written.get_ref().into())
            .map_err(|error| Diagnostic::error(&place(), error.to_string()))?;
        assignments.insert(name.clone(), value);
    }
    Ok(assignments)
}

/// Reads the background, which is written as any colour is.
pub fn background(written: &toml::Value, place: &Place) -> Loaded<[f32; 3]> {
    let mut color = bare(
        "background",
        Type {
            scalar: Scalar::Float,
            rows: 3,
            columns: 1,
        },
    );
    color.hints.is_color = true;
    let Value([r, g, b, _]) = color
        .parse(&written.into())
        .map_err(|error| Diagnostic::error(place, error.to_string()))?;
    Ok([r, g, b].map(|channel| channel as f32))
}
