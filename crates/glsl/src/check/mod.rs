//! Reflection and checking in one pass: whatever an [`Interface`] cannot describe is an error.

mod blocks;
mod buffers;
mod cost;
mod features;
mod images;
mod loops;
mod validity;
mod varyings;
mod workgroup;

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use crate::source::{LOOSE_BLOCK, Unit};
use crate::spirv::{Module, Variable};
use crate::vertex::{self, VertexInput};
use crate::{Diagnostic, Diagnostics, Interface, Place, Stage, limits};

/// The shader being checked, in both its forms.
struct Subject<'a> {
    module: &'a Module,
    unit: &'a Unit,
    stage: Stage,
    /// The inputs and outputs that were written with no location.
    unplaced: Vec<Word>,
}

/// Also settles the locations that the source left open.
pub fn interface(module: &mut Module, unit: &Unit, stage: Stage) -> Result<Interface, Diagnostics> {
    validity::check_types(&Subject::new(module, unit, stage))?;
    let unplaced = varyings::place(module, stage);
    let subject = Subject {
        unplaced,
        ..Subject::new(module, unit, stage)
    };
    let module = subject.module;
    let mut interface = Interface {
        inputs: Vec::new(),
        outputs: Vec::new(),
        samplers: Vec::new(),
        storage_images: Vec::new(),
        buffers: Vec::new(),
        frame: None,
        push_constants: Vec::new(),
        loose_uniforms: Vec::new(),
        workgroup: (stage == Stage::Compute).then(|| workgroup::reflect(&subject)),
        displaces_along_normal: false,
        can_discard: module.can_discard() || module.uses_built_in(BuiltIn::SampleMask),
        main_place: unit.main_place(),
    };
    let added = module
        .globals()
        .map(|variable| add(&subject, variable, &mut interface));
    Diagnostics::unless_empty(added.filter_map(Result::err))?;

    for varyings in [&mut interface.inputs, &mut interface.outputs] {
        varyings.sort_by_key(|varying| (varying.location, varying.component));
    }
    interface.samplers.sort_by_key(|sampler| sampler.binding);
    interface.storage_images.sort_by_key(|image| image.binding);
    interface.buffers.sort_by_key(|buffer| buffer.binding);

    // These errors are vaguer than those above, and often have the same cause.
    features::check(&subject)?;
    validity::check(&subject)?;
    cost::check(&subject)?;
    loops::check(&subject)?;
    if stage == Stage::Fragment {
        varyings::check_outputs(&interface)?;
    }
    // Only now, because it follows every call, and `cost` has shown that there are not too many.
    interface.displaces_along_normal = stage == Stage::Vertex && displaces_along_normal(module);
    Ok(interface)
}

fn displaces_along_normal(module: &Module) -> bool {
    let input = |input: VertexInput| {
        module.globals().find(|variable| {
            variable.class == StorageClass::Input
                && module.is_used(variable.id)
                && module.number(variable.id, None, Decoration::Location) == Some(input.location)
        })
    };
    input(vertex::DIRECTION).is_none()
        && input(vertex::NORMAL).is_some_and(|normal| module.position_depends_on(normal.id))
}

fn add(subject: &Subject, variable: Variable, interface: &mut Interface) -> Result<(), Diagnostic> {
    let set = subject
        .module
        .number(variable.id, None, Decoration::DescriptorSet);
    if let Some(set @ 1..) = set {
        let problem =
            format!("is in descriptor set {set}, but only set 0 exists; remove `set = {set}`");
        return Err(subject.error(variable, problem));
    }
    match variable.class {
        StorageClass::Private | StorageClass::Workgroup => {}
        StorageClass::Input => interface
            .inputs
            .extend(varyings::reflect(subject, variable)?),
        StorageClass::Output => interface
            .outputs
            .extend(varyings::reflect(subject, variable)?),
        StorageClass::UniformConstant => images::add(subject, variable, interface)?,
        StorageClass::StorageBuffer => buffers::add(subject, variable, interface)?,
        StorageClass::Uniform if subject.name(variable) == LOOSE_BLOCK => {
            interface.loose_uniforms = blocks::loose_uniforms(subject, variable)?
        }
        StorageClass::Uniform => blocks::add_frame(subject, variable, interface)?,
        StorageClass::PushConstant => {
            interface.push_constants = blocks::push_constants(subject, variable)?
        }
        _ => {
            let problem =
                "is of a kind that the host cannot bind; use an image, a buffer or push constants";
            return Err(subject.error(variable, problem));
        }
    }
    Ok(())
}

impl<'a> Subject<'a> {
    fn new(module: &'a Module, unit: &'a Unit, stage: Stage) -> Self {
        Self {
            module,
            unit,
            stage,
            unplaced: Vec::new(),
        }
    }

    /// A variable's name, or for a block the name of the block, since the instance may have none.
    fn name(&self, variable: Variable) -> &str {
        let ty = self.without_arrays(variable.ty);
        let is_block = self.module.has(ty, None, Decoration::Block);
        self.module
            .name(if is_block { ty } else { variable.id }, None)
    }

    fn without_arrays(&self, mut ty: Word) -> Word {
        while matches!(self.module.op(ty), Op::TypeArray | Op::TypeRuntimeArray) {
            ty = self.module.definition(ty).operands[0].unwrap_id_ref();
        }
        ty
    }

    fn place(&self, variable: Variable) -> Place {
        let name = self.name(variable);
        self.unit
            .global_place(name)
            .unwrap_or_else(|| self.unit.place_of_word(|word| word == name))
    }

    fn place_of_instruction(&self, index: usize) -> Place {
        match self.module.line(index) {
            Some(line) => self.unit.place_of_line(line),
            None => self.unit.main_place(),
        }
    }

    /// The binding of an image or a buffer, which none in `interface` may have.
    fn free_binding(&self, variable: Variable, interface: &Interface) -> Result<u32, Diagnostic> {
        let binding = self
            .module
            .number(variable.id, None, Decoration::Binding)
            .unwrap_or(0);
        if !limits::BINDINGS.contains(&binding) && !self.unit.is_unbound(self.name(variable)) {
            let (first, last) = limits::BINDINGS.into_inner();
            let problem =
                format!("is at binding {binding}; give it a binding from {first} to {last}");
            return Err(self.error(variable, problem));
        }
        match interface.bindings().find(|&(taken, ..)| taken == binding) {
            None => Ok(binding),
            Some((_, name, place)) => {
                let problem = format!("shares binding {binding} with `{name}`; give each its own");
                Err(self
                    .error(variable, problem)
                    .note(place, "this is the other"))
            }
        }
    }

    /// An error at a variable's declaration. `problem` continues a sentence that starts with its name.
    fn error(&self, variable: Variable, problem: impl AsRef<str>) -> Diagnostic {
        let message = format!("`{}` {}", self.name(variable), problem.as_ref());
        Diagnostic::error(&self.place(variable), message)
    }
}
