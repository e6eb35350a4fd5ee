//! Whether the stages of a draw fit each other, the mesh and the targets.

use std::sync::Arc;

use rspirv::spirv::StorageClass;

use crate::spirv::Module;
use crate::vertex::USERS_INPUTS;
use crate::{
    Diagnostic, Diagnostics, Interface, Member, Place, Shader, Type, VERTEX_INPUTS, Varying,
    VertexInput, VertexStream,
};

/// Checks that a vertex shader reads only what a scene's mesh, and any instances, supply.
pub fn check_vertex_inputs(shader: &Shader, is_instanced: bool) -> Result<(), Diagnostics> {
    let is_offered = |given: &&VertexInput| is_instanced || given.stream != VertexStream::Instance;
    let is_supplied = |input: &&Varying| {
        VERTEX_INPUTS.iter().filter(is_offered).any(|given| {
            (input.location, input.component) == (given.location, 0)
                && input.ty.is_some_and(|ty| given.is_readable_as(ty))
        })
    };
    let unsupplied = shader
        .interface
        .inputs
        .iter()
        .filter(|input| !is_supplied(input));
    Diagnostics::unless_empty(unsupplied.map(|input| {
        let list: Vec<String> = USERS_INPUTS
            .iter()
            .filter(is_offered)
            .map(|given| format!("`{} {}` at {}", given.ty, given.name, given.location))
            .collect();
        let message = format!(
            "this draw does not supply {}; it has {}",
            described(input),
            list.join(", ")
        );
        Diagnostic::error(&input.place, message)
    }))
}

/// Checks that a fragment shader writes one output for each of `targets`, and has no other.
pub fn check_outputs(fragment: &Shader, targets: &[Type]) -> Result<(), Diagnostics> {
    let Interface {
        outputs,
        main_place,
        ..
    } = &fragment.interface;
    let declaration = |location: usize| {
        let suffix = if location == 0 {
            String::new()
        } else {
            location.to_string()
        };
        format!(
            "`layout(location = {location}) out {} color{suffix};`",
            targets[location]
        )
    };
    let fits = |output: &Varying| match (output.ty, targets.get(output.location as usize)) {
        (Some(ty), Some(target)) => ty.scalar == target.scalar && ty.rows >= target.rows,
        _ => false,
    };
    if let Some(output) = outputs.iter().find(|output| !fits(output)) {
        let list: Vec<String> = (0..targets.len()).map(declaration).collect();
        let advice = match &list[..] {
            [] => "this draw has no colour target".to_owned(),
            [only] => format!("the one output is {only}"),
            all => format!("the outputs are {}", all.join(", ")),
        };
        let message = format!("`{}` has nowhere to go; {advice}", output.name);
        return Err(Diagnostic::error(&output.place, message).into());
    }
    Diagnostics::unless_empty((0..targets.len()).filter_map(|location| {
        match outputs
            .iter()
            .find(|output| output.location as usize == location)
        {
            None => Some(Diagnostic::error(
                main_place,
                format!(
                    "the shader writes no colour; declare {} and assign to it",
                    declaration(location)
                ),
            )),
            Some(output) if output.used => None,
            Some(output) => Some(Diagnostic::error(
                &output.place,
                format!("`{}` is never written; assign to it", output.name),
            )),
        }
    }))
}

/// The fragment shader, with its inputs moved to the vertex shader's outputs of the same names,
/// wherever either was written with no location.
pub fn match_by_name(vertex: &Shader, fragment: Arc<Shader>) -> Arc<Shader> {
    let inputs = &fragment.interface.inputs;
    let wanted = |input: &Varying| {
        let mut outputs = vertex.interface.outputs.iter();
        let namesake = outputs.find(|output| output.name == input.name && feeds(output, input));
        namesake.map_or(input.location, |output| output.location)
    };
    if inputs.iter().all(|input| wanted(input) == input.location) {
        return fragment;
    }
    let mut module = Module::parse(&fragment.spirv).expect("this crate wrote it");
    let variable = |input: &Varying| module.varying_at(StorageClass::Input, input.location);
    let variables = Vec::from_iter(inputs.iter().map(variable));
    let mut moved = Shader::clone(&fragment);
    for (input, variable) in moved.interface.inputs.iter_mut().zip(variables) {
        if let Some(variable) = variable.filter(|_| wanted(input) != input.location) {
            input.location = wanted(input);
            module.relocate(variable, input.location);
        }
    }
    moved
        .interface
        .inputs
        .sort_by_key(|input| (input.location, input.component));
    moved.spirv = module.words();
    Arc::new(moved)
}

fn feeds(output: &Varying, input: &Varying) -> bool {
    match output.is_matched_by_name || input.is_matched_by_name {
        true => output.name == input.name && output.component == input.component,
        false => (output.location, output.component) == (input.location, input.component),
    }
}

/// Checks that two shaders can be the stages of one pipeline.
pub fn link(vertex: &Shader, fragment: &Shader) -> Result<(), Diagnostics> {
    let (first, second) = (&vertex.interface, &fragment.interface);
    let varyings = second
        .inputs
        .iter()
        .filter_map(|input| unwritten(input, vertex));
    let bindings = second
        .bindings()
        .filter_map(|binding| binding_conflict(binding, first, second));
    let members = pairs(&first.push_constants, &second.push_constants).filter_map(offset_conflict);

    let twins = second.inputs.array_windows().filter_map(|[first, second]| {
        let is_twin = (first.location, first.component) == (second.location, second.component);
        let message = format!(
            "`{}` reads the same output as `{}`; keep one",
            second.name, first.name
        );
        is_twin.then(|| Diagnostic::error(&second.place, message))
    });

    Diagnostics::unless_empty(varyings.chain(twins).chain(bindings).chain(members))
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
        _ if varying.is_matched_by_name => format!("`{signature} {name}`"),
        0 => format!("`{signature} {name}` at location {location}"),
        component => format!("`{signature} {name}` at location {location}, component {component}"),
    }
}

fn unwritten(input: &Varying, vertex: &Shader) -> Option<Diagnostic> {
    let outputs = &vertex.interface.outputs;
    let same_slot = |output: &&Varying| output.location == input.location && feeds(output, input);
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

/// `binding` is one of the fragment shader's.
fn binding_conflict(
    (binding, name, place): (u32, &str, &Place),
    vertex: &Interface,
    fragment: &Interface,
) -> Option<Diagnostic> {
    let (_, other_name, other_place) = vertex.bindings().find(|&(other, ..)| other == binding)?;
    let kind = |interface: &Interface| {
        let sampler = interface
            .samplers
            .iter()
            .find(|sampler| sampler.binding == binding);
        sampler.map(|sampler| (sampler.shape, sampler.scalar, sampler.is_shadow))
    };
    (name != other_name || kind(vertex) != kind(fragment)).then(|| {
        let message = format!(
            "the two stages give binding {binding} to different images or buffers; move `{name}` to another binding"
        );
        let note = format!("the vertex shader gives it to `{other_name}`");
        Diagnostic::error(place, message).note(other_place, note)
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
