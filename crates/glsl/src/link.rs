//! Whether the stages of a draw fit each other and the mesh.

use crate::{Diagnostic, Diagnostics, Member, Sampler, Shader, Varying};

/// What the host gives a vertex shader, by location.
#[derive(Clone, Copy)]
pub(crate) enum VertexInput {
    Position,
    Normal,
    Direction,
    Material,
    Placement,
    Texel,
}

impl VertexInput {
    const OF_A_MESH: [Self; 4] = [
        Self::Position,
        Self::Normal,
        Self::Direction,
        Self::Material,
    ];
    const OF_AN_INSTANCE: [Self; 2] = [Self::Placement, Self::Texel];

    /// The types that may read it, the usual one first, and its usual name. Vulkan drops or fills
    /// in components, but a narrower type is more likely a hope for texture coordinates.
    fn declaration(self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::Position => (&["vec3", "vec2", "vec4"], "position"),
            Self::Normal => (&["vec3", "vec4"], "normal"),
            Self::Direction => (&["vec3"], "direction"),
            Self::Material => (&["float"], "material"),
            Self::Placement => (&["vec4", "vec3"], "placement"),
            Self::Texel => (&["vec3", "vec2"], "texel"),
        }
    }
}

/// Checks that a vertex shader reads only what a scene's mesh, and any instances, supply.
pub fn check_vertex_inputs(shader: &Shader, is_instanced: bool) -> Result<(), Diagnostics> {
    let supplied = || {
        VertexInput::OF_A_MESH.into_iter().chain(
            VertexInput::OF_AN_INSTANCE
                .into_iter()
                .filter(|_| is_instanced),
        )
    };
    let is_supplied = |input: &&Varying| {
        supplied().any(|given| {
            (input.location, input.component) == (given as u32, 0)
                && given.declaration().0.contains(&input.signature.as_str())
        })
    };
    let unsupplied = shader
        .interface
        .inputs
        .iter()
        .filter(|input| !is_supplied(input));
    Diagnostics::unless_empty(unsupplied.map(|input| {
        let list: Vec<String> = supplied()
            .map(|given| {
                let (types, name) = given.declaration();
                format!("`{} {name}` at {}", types[0], given as u32)
            })
            .collect();
        let message = format!(
            "this draw does not supply {}; it has {}",
            described(input),
            list.join(", ")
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
