//! A stage's inputs and outputs.

use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::Subject;
use crate::source::FIRST_OPEN_LOCATION;
use crate::spirv::{Module, Variable};
use crate::vertex::USERS_INPUTS;
use crate::{Diagnostic, Interface, Stage, Varying, limits};

/// Gives each input and output that was written with no location the first that is free, or that of
/// the vertex input of its name. Returns those variables.
pub fn place(module: &mut Module, stage: Stage) -> Vec<Word> {
    let mut unplaced = Vec::new();
    for class in [StorageClass::Input, StorageClass::Output] {
        let variables = module.globals().filter(|variable| variable.class == class);
        let mut spans = Vec::from_iter(variables.filter_map(|it| Some((span(module, it)?, it.id))));
        spans.sort();
        let open = spans.split_off(spans.partition_point(|it| it.0.0 < FIRST_OPEN_LOCATION));
        let mut taken = Vec::from_iter(spans.iter().map(|&((start, end), _)| start.into()..end));
        for ((start, end), id) in open {
            let count = end - u64::from(start);
            let is_free = |&first: &u32| {
                let first = u64::from(first);
                (taken.iter()).all(|other| other.end <= first || first + count <= other.start)
            };
            let location = if (stage, class) == (Stage::Vertex, StorageClass::Input) {
                let name = module.name(id, None).trim_start_matches("a_");
                let given = USERS_INPUTS.iter().find(|given| given.name == name);
                given.map(|given| given.location).filter(is_free)
            } else {
                (0..limits::LOCATIONS as u32).find(is_free)
            };
            if let Some(location) = location {
                module.relocate(id, location);
                taken.push(location.into()..u64::from(location) + count);
            }
            unplaced.push(id);
        }
    }
    unplaced
}

/// `None` for a built-in variable.
pub fn reflect(subject: &Subject, variable: Variable) -> Result<Option<Varying>, Diagnostic> {
    let module = subject.module;
    if module.has(variable.id, None, Decoration::BuiltIn)
        || module.has(variable.ty, Some(0), Decoration::BuiltIn)
    {
        return Ok(None);
    }
    let error = |problem: &str| subject.error(variable, problem);
    if subject.unit.is_shadertoy && variable.class == StorageClass::Input {
        return Err(error(
            "is an input, and a Shadertoy shader has none; use `fragCoord`, or write a `main`",
        ));
    }
    if module
        .number(variable.id, None, Decoration::Index)
        .is_some_and(|index| index > 0)
    {
        return Err(error(
            "is for dual-source blending, which the host does not use; remove `index`",
        ));
    }
    let is_interpolated = subject.stage == Stage::Fragment
        && variable.class == StorageClass::Input
        && !module.has(variable.id, None, Decoration::Flat);
    if is_interpolated && has_smooth_integer(module, variable.ty) {
        return Err(error(
            "has an integer, which cannot be interpolated; make it `flat`",
        ));
    }
    let (location, end) =
        span(module, variable).ok_or_else(|| error("needs a `layout(location = N)`"))?;
    if location >= FIRST_OPEN_LOCATION {
        let names = Vec::from_iter(USERS_INPUTS.iter().map(|given| given.name)).join(", ");
        return Err(error(&match (subject.stage, variable.class) {
            (Stage::Vertex, StorageClass::Input) => {
                format!("needs a `layout(location = N)`, or one of these names: {names}")
            }
            _ => format!("does not fit in the {} locations", limits::LOCATIONS),
        }));
    }
    if end > limits::LOCATIONS {
        return Err(error(&format!(
            "reaches location {}; stay within 0 to {}",
            end - 1,
            limits::LOCATIONS - 1
        )));
    }
    Ok(Some(Varying {
        name: subject.name(variable).to_owned(),
        location,
        component: module
            .number(variable.id, None, Decoration::Component)
            .unwrap_or(0),
        is_matched_by_name: subject.unplaced.contains(&variable.id),
        signature: signature(module, variable.ty)
            .ok_or_else(|| error("cannot pass between stages; use 32-bit floats and integers"))?,
        ty: module.plain_type(variable.ty),
        used: module.is_used(variable.id),
        place: subject.place(variable),
    }))
}

/// Each output of a fragment shader is the whole of one colour attachment.
pub fn check_outputs(interface: &Interface) -> Result<(), Diagnostic> {
    let outputs = &interface.outputs;
    let fits = |output: &Varying| {
        output.location < limits::FRAGMENT_OUTPUTS
            && output.component == 0
            && output.ty.is_some_and(|ty| ty.columns == 1)
    };
    if let Some(output) = outputs.iter().find(|output| !fits(output)) {
        let message = format!(
            "`{}` has nowhere to go; an output is a number or a vector at a location from 0 to {}, \
             as in `layout(location = 0) out vec4 color;`",
            output.name,
            limits::FRAGMENT_OUTPUTS - 1
        );
        return Err(Diagnostic::error(&output.place, message));
    }
    match outputs
        .windows(2)
        .find(|pair| pair[0].location == pair[1].location)
    {
        Some([first, second]) => {
            let message = format!(
                "this is a second output at location {}; keep one",
                first.location
            );
            Err(Diagnostic::error(&second.place, message).note(&first.place, "this is the other"))
        }
        _ => Ok(()),
    }
}

/// The first location, and the one after the last. The members of a block may have their own.
fn span(module: &Module, variable: Variable) -> Option<(u32, u64)> {
    let located = |(index, ty)| {
        Some((
            module.number(variable.ty, Some(index), Decoration::Location)?,
            ty,
        ))
    };
    let mut parts: Vec<_> = module.members(variable.ty).filter_map(located).collect();
    if parts.is_empty() {
        parts.push((
            module.number(variable.id, None, Decoration::Location)?,
            variable.ty,
        ));
    }
    let ends = parts
        .iter()
        .map(|&(start, ty)| locations(module, ty).saturating_add(start.into()));
    Some((parts.iter().map(|&(start, _)| start).min()?, ends.max()?))
}

fn locations(module: &Module, ty: Word) -> u64 {
    match (module.op(ty), module.elements(ty)) {
        (Op::TypeArray | Op::TypeMatrix, Some((element, length))) => {
            locations(module, element).saturating_mul(length.into())
        }
        (Op::TypeStruct, _) => module
            .members(ty)
            .map(|(_, member)| locations(module, member))
            .fold(0, u64::saturating_add),
        _ => 1,
    }
}

/// shaderc looks for these everywhere but in blocks.
fn has_smooth_integer(module: &Module, ty: Word) -> bool {
    match module.elements(ty) {
        Some((element, _)) => has_smooth_integer(module, element),
        None => {
            module.op(ty) == Op::TypeInt
                || module.members(ty).any(|(index, member)| {
                    !module.has(ty, Some(index), Decoration::Flat)
                        && has_smooth_integer(module, member)
                })
        }
    }
}

fn signature(module: &Module, ty: Word) -> Option<String> {
    if let Some(plain) = module.plain_type(ty) {
        return Some(plain.to_string());
    }
    if let Some((element, length)) = module.elements(ty) {
        return Some(format!("{}[{length}]", signature(module, element)?));
    }
    let mut members = Vec::new();
    for (index, member) in module.members(ty) {
        let mut text = signature(module, member)?;
        for (decoration, word) in [
            (Decoration::Location, "location"),
            (Decoration::Component, "component"),
        ] {
            text.extend(
                module
                    .number(ty, Some(index), decoration)
                    .map(|value| format!(" ({word} {value})")),
            );
        }
        members.push(text);
    }
    let keyword = if module.has(ty, None, Decoration::Block) {
        "block"
    } else {
        "struct"
    };
    (!members.is_empty()).then(|| format!("{keyword} {{ {} }}", members.join(", ")))
}
