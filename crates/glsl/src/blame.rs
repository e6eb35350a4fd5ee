//! Finds the line behind a crash of shaderc or a complaint of the validator. Neither gives one.

use std::time::Instant;

use crate::backend::{self, Failure, Invalid};
use crate::source::Unit;
use crate::spirv::{Module, ids};
use crate::{Diagnostic, Place, Stage, limits};

pub fn failure(failure: &Failure, unit: &Unit, stage: Stage) -> Diagnostic {
    let line = match failure {
        Failure::Crash(_) => crashing_line(&unit.glsl, stage),
        _ => None,
    };
    let place = line.map_or_else(|| unit.main_place(), |line| unit.place_of_line(line));
    Diagnostic::error(&place, failure.to_string())
}

/// shaderc crashes as it recovers from a mistake, so bisection finds the first line that it cannot pass.
fn crashing_line(glsl: &str, stage: Stage) -> Option<u32> {
    let start = Instant::now();
    let ends: Vec<_> = glsl.match_indices('\n').map(|(end, _)| end).collect();
    let passed = ends.partition_point(|&end| {
        start.elapsed() > limits::COMPILE_TIME / 2 || backend::compile(&glsl[..end], stage).is_ok()
    });
    let is_found = passed + 1 < ends.len() && start.elapsed() <= limits::COMPILE_TIME / 2;
    is_found.then_some(passed as u32 + 1)
}

/// `invalid` is about the rewritten module, which has no lines, so this asks about `original` too.
pub fn invalid(invalid: &Invalid, original: &[u32], unit: &Unit) -> Diagnostic {
    let Ok(Some(invalid)) = backend::validate(original) else {
        return rewrite(invalid, &unit.main_place());
    };
    let place = invalid
        .instruction
        .and_then(|index| place_of_instruction(&Module::parse(original).ok()?, index, unit));
    let message = format!("Vulkan does not allow this: {}", summary(&invalid.message));
    Diagnostic::error(&place.unwrap_or_else(|| unit.main_place()), message)
}

/// For SPIR-V that was valid until this crate changed it.
pub fn rewrite(invalid: &Invalid, place: &Place) -> Diagnostic {
    let message = format!(
        "vkmarble made invalid SPIR-V of this shader; please report it: {}",
        invalid.message.trim()
    );
    Diagnostic::error(place, message)
}

fn place_of_instruction(module: &Module, index: usize, unit: &Unit) -> Option<Place> {
    let instruction = module.instructions.get(index)?;
    if module.functions.iter().any(|code| code.contains(&index)) {
        return module.line(index).map(|line| unit.place_of_line(line));
    }
    let mut named = instruction.result_id.into_iter().chain(ids(instruction));
    named.find_map(|id| unit.global_place(module.name(id, None)))
}

/// Without the disassembly that follows it.
fn summary(message: &str) -> &str {
    message.split("\n  ").next().unwrap_or(message).trim()
}
