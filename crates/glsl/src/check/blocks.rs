//! The blocks that a shader may have: push constants, its loose uniforms, and the host's frame block.

use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::Subject;
use crate::source::INITIAL_PREFIX;
use crate::spirv::{Module, Variable, ids};
use crate::{Diagnostic, FrameBlock, Interface, Member, Scalar, limits};

pub fn add_frame(
    subject: &Subject,
    variable: Variable,
    interface: &mut Interface,
) -> Result<(), Diagnostic> {
    let module = subject.module;
    let binding = module
        .number(variable.id, None, Decoration::Binding)
        .unwrap_or(0);
    if binding != 0 || module.op(variable.ty) != Op::TypeStruct {
        let problem = "is a uniform block that the host does not fill; for parameters write \
            `layout(push_constant) uniform`, and for the host's own block include <vkmarble/frame.glsl>";
        return Err(subject.error(variable, problem));
    }
    if let Some(first) = &interface.frame {
        let problem = "is a second uniform block at binding 0; keep only one";
        return Err(subject
            .error(variable, problem)
            .note(&first.place, "this is the other"));
    }
    interface.frame = Some(FrameBlock {
        name: subject.name(variable).to_owned(),
        members: members(subject, variable)?,
        place: subject.place(variable),
    });
    Ok(())
}

pub fn push_constants(subject: &Subject, variable: Variable) -> Result<Vec<Member>, Diagnostic> {
    let members = members(subject, variable)?;
    match members
        .iter()
        .find(|member| member.bytes().end as usize > limits::PUSH_CONSTANT_BYTES)
    {
        None => Ok(members),
        Some(member) => Err(Diagnostic::error(
            &member.place,
            format!(
                "`{}` ends at byte {}, but push constants have {} bytes; make some of them `const`",
                member.name,
                member.bytes().end,
                limits::PUSH_CONSTANT_BYTES
            ),
        )),
    }
}

pub fn loose_uniforms(subject: &Subject, variable: Variable) -> Result<Vec<Member>, Diagnostic> {
    let module = subject.module;
    let mut members = members(subject, variable)?;
    for holder in module.globals() {
        let name = module.name(holder.id, None).strip_prefix(INITIAL_PREFIX);
        let Some(member) = members
            .iter_mut()
            .find(|member| Some(&*member.name) == name)
        else {
            continue;
        };
        let store = (module.all(Op::Store)).find(|store| ids(store).next() == Some(holder.id));
        let value = ids(module.definition(holder.id)).next();
        let value = value.or_else(|| ids(store?).nth(1));
        let text = value.and_then(|value| constant_text(module, value));
        member.initializer = Some(text.ok_or_else(|| {
            let message = format!("the initializer of `{}` must be a constant", member.name);
            Diagnostic::error(&member.place, message)
        })?);
    }
    Ok(members)
}

fn constant_text(module: &Module, value: Word) -> Option<String> {
    Some(match module.op(value) {
        Op::ConstantTrue => "true".into(),
        Op::ConstantFalse => "false".into(),
        Op::ConstantComposite => {
            let parts = ids(module.definition(value)).map(|part| constant_text(module, part));
            parts.collect::<Option<Vec<_>>>()?.join(",")
        }
        _ => {
            let bits = module.constant(value)?;
            match module.plain_type(module.type_of(value))?.scalar {
                Scalar::Float => f32::from_bits(bits).to_string(),
                Scalar::Int => bits.cast_signed().to_string(),
                Scalar::Uint | Scalar::Bool => bits.to_string(),
            }
        }
    })
}

fn members(subject: &Subject, block: Variable) -> Result<Vec<Member>, Diagnostic> {
    let mut members: Vec<Member> = Vec::new();
    for (index, ty) in subject.module.members(block.ty) {
        let new = member(subject, block, index, ty)?;
        if index == limits::BLOCK_MEMBERS {
            let message = format!("the block has more than {index} members; remove some");
            return Err(Diagnostic::error(&new.place, message));
        }
        // shaderc lets explicit offsets overlap, and Vulkan does not.
        if let Some(old) = members.iter().find(|old| old.overlaps(&new)) {
            let message = format!("`{}` overlaps `{}`; change its offset", new.name, old.name);
            return Err(
                Diagnostic::error(&new.place, message).note(&old.place, "this is the other")
            );
        }
        members.push(new);
    }
    Ok(members)
}

fn member(subject: &Subject, block: Variable, index: u32, ty: Word) -> Result<Member, Diagnostic> {
    let module = subject.module;
    let name = module.name(block.ty, Some(index));
    let source = (subject.unit.member(subject.name(block), name)).ok_or_else(|| {
        subject.error(
            block,
            format!("has a member `{name}` whose declaration cannot be found"),
        )
    })?;
    let error = |problem: &str| Diagnostic::error(&source.place, format!("`{name}` {problem}"));

    let plain = module.plain_type(ty);
    let mut ty = if block.class == StorageClass::PushConstant {
        plain.filter(|ty| ty.columns == 1).ok_or_else(|| error(&format!(
            "cannot be a push constant; use float, int, uint, bool or their vectors, {} bytes in all",
            limits::PUSH_CONSTANT_BYTES
        )))?
    } else {
        plain
            .filter(|ty| {
                ty.columns == 1 || !module.has(block.ty, Some(index), Decoration::RowMajor)
            })
            .ok_or_else(|| {
                error("is not in the host's block; include <vkmarble/frame.glsl> to declare it")
            })?
    };
    if source.is_bool {
        ty.scalar = Scalar::Bool;
    }
    let offset = module
        .number(block.ty, Some(index), Decoration::Offset)
        .unwrap_or(0);
    let alignment = (4 * u32::from(ty.rows)).next_power_of_two();
    if !offset.is_multiple_of(alignment) {
        return Err(error(&format!(
            "is at offset {offset}; make that a multiple of {alignment}"
        )));
    }
    Ok(Member {
        name: name.to_owned(),
        ty,
        offset,
        used: module.is_member_used(block.id, index),
        comment: source.comment,
        initializer: None,
        place: source.place,
    })
}
