//! Whether the stages of a draw fit each other and the mesh.

use crate::{Diagnostic, Diagnostics, Member, Sampler, Shader, Varying};

/// What a mesh supplies at each location, from 0.
const VERTEX_ATTRIBUTES: [&str; 2] = ["vec3 position", "vec3 normal"];

/// Vulkan drops or fills in components, so any float vector can view an attribute.
const ATTRIBUTE_VIEWS: [&str; 3] = ["vec2", "vec3", "vec4"];

/// Checks that a vertex shader reads only what a scene's mesh supplies.
pub fn check_vertex_inputs(shader: &Shader) -> Result<(), Diagnostics> {
    let is_supplied = |input: &&Varying| {
        (input.location as usize) < VERTEX_ATTRIBUTES.len()
            && input.component == 0
            && ATTRIBUTE_VIEWS.contains(&input.signature.as_str())
    };
    let supplied: Vec<_> = (VERTEX_ATTRIBUTES.iter().enumerate())
        .map(|(location, attribute)| format!("`layout(location = {location}) in {attribute}`"))
        .collect();
    let unsupplied = shader
        .interface
        .inputs
        .iter()
        .filter(|input| !is_supplied(input));
    Diagnostics::unless_empty(unsupplied.map(|input| {
        let message = format!(
            "a mesh does not supply {}; use {}",
            described(input),
            supplied.join(" or ")
        );
        Diagnostic::error(&input.place, message)
    }))
}

/// Checks that two shaders can be the stages of one pipeline.
pub fn link(vertex: &Shader, fragment: &Shader) -> Result<(), Diagnostics> {
    let (first, second) = (&vertex.interface, &fragment.interface);
    let varyings = second
        .inputs
        .iter()
        .filter_map(|input| unwritten(input, vertex));
    let samplers = pairs(&first.samplers, &second.samplers).filter_map(binding_conflict);
    let members = pairs(&first.push_constants, &second.push_constants).filter_map(offset_conflict);

    Diagnostics::unless_empty(varyings.chain(samplers).chain(members))
}

fn pairs<'a, T>(first: &'a [T], second: &'a [T]) -> impl Iterator<Item = (&'a T, &'a T)> {
    first
        .iter()
        .flat_map(move |a| second.iter().map(move |b| (a, b)))
}

fn described(varying: &Varying) -> String {
    let Varying {
        name,
        signature,
        location,
        ..
    } = varying;
    match varying.component {
        0 => format!("`{signature} {name}` at location {location}"),
        component => format!("`{signature} {name}` at location {location}, component {component}"),
    }
}

fn unwritten(input: &Varying, vertex: &Shader) -> Option<Diagnostic> {
    let outputs = &vertex.interface.outputs;
    let same_slot = |output: &&Varying| {
        (output.location, output.component) == (input.location, input.component)
    };
    let error = |problem: &str| {
        Diagnostic::error(
            &input.place,
            format!("the input {} {problem}", described(input)),
        )
    };
    let at = |output: &Varying, error: Diagnostic| {
        error.note(
            &output.place,
            format!("the vertex shader declares {}", described(output)),
        )
    };
    let missing = "is not written by the vertex shader; write it there, or remove it here";
    match outputs.iter().find(same_slot) {
        Some(output) if output.signature != input.signature => Some(at(
            output,
            error("differs from the vertex shader's output; give both one type"),
        )),
        Some(output) if input.used && !output.used => Some(at(output, error(missing))),
        Some(_) => None,
        None => Some(
            match outputs.iter().find(|output| output.name == input.name) {
                Some(namesake) => at(namesake, error(missing)),
                None => {
                    error(missing).note(&vertex.interface.main_place, "this is the vertex shader")
                }
            },
        ),
    }
}

fn binding_conflict((vertex, fragment): (&Sampler, &Sampler)) -> Option<Diagnostic> {
    let same_image = vertex.name == fragment.name && vertex.shape == fragment.shape;
    (vertex.binding == fragment.binding && !same_image).then(|| {
        let message = format!(
            "the two stages give binding {} to different images; move `{}` to another binding",
            fragment.binding, fragment.name
        );
        let note = format!("the vertex shader gives it to `{}`", vertex.name);
        Diagnostic::error(&fragment.place, message).note(&vertex.place, note)
    })
}

fn offset_conflict((vertex, fragment): (&Member, &Member)) -> Option<Diagnostic> {
    let conflicts = if vertex.name == fragment.name {
        (vertex.offset, vertex.ty) != (fragment.offset, fragment.ty)
    } else {
        vertex.overlaps(fragment)
    };
    let described =
        |Member {
             ty, name, offset, ..
         }: &Member| { format!("`{ty} {name}` at offset {offset}") };
    conflicts.then(|| {
        let message = format!(
            "the push constant {} conflicts with the vertex shader's; the stages share one \
             block, so declare it in a file that both include, or use `layout(offset = N)`",
            described(fragment)
        );
        let note = format!("the vertex shader has {}", described(vertex));
        Diagnostic::error(&fragment.place, message).note(&vertex.place, note)
    })
}
