//! The parts of SPIR-V that need no device feature beyond those that the host enables.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, Op};

use super::Subject;
use crate::{Diagnostic, Stage};

const CAPABILITIES: [Capability; 6] = [
    Capability::Shader,
    Capability::Matrix,
    Capability::ImageQuery,
    Capability::DerivativeControl,
    Capability::StorageImageExtendedFormats,
    Capability::DemoteToHelperInvocation,
];

/// Vulkan promises subgroups only to compute shaders.
const COMPUTE_CAPABILITIES: [Capability; 1] = [Capability::GroupNonUniform];

const EXTENSIONS: [&str; 3] = [
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_terminate_invocation",
    "SPV_EXT_demote_to_helper_invocation",
];

const BUILT_INS: [BuiltIn; 20] = [
    BuiltIn::Position,
    BuiltIn::PointSize,
    BuiltIn::VertexIndex,
    BuiltIn::InstanceIndex,
    // Every `gl_PerVertex` declares these two. Using one takes a capability, which is refused.
    BuiltIn::ClipDistance,
    BuiltIn::CullDistance,
    BuiltIn::FragCoord,
    BuiltIn::FragDepth,
    BuiltIn::FrontFacing,
    BuiltIn::HelperInvocation,
    BuiltIn::NumWorkgroups,
    BuiltIn::WorkgroupSize,
    BuiltIn::WorkgroupId,
    BuiltIn::LocalInvocationId,
    BuiltIn::LocalInvocationIndex,
    BuiltIn::GlobalInvocationId,
    BuiltIn::NumSubgroups,
    BuiltIn::SubgroupId,
    BuiltIn::SubgroupSize,
    BuiltIn::SubgroupLocalInvocationId,
];

const EXECUTION_MODES: [ExecutionMode; 8] = [
    ExecutionMode::OriginUpperLeft,
    ExecutionMode::EarlyFragmentTests,
    ExecutionMode::DepthReplacing,
    ExecutionMode::DepthGreater,
    ExecutionMode::DepthLess,
    ExecutionMode::DepthUnchanged,
    ExecutionMode::LocalSize,
    ExecutionMode::LocalSizeId,
];

pub fn check(subject: &Subject) -> Result<(), Diagnostic> {
    for instruction in &subject.module.instructions {
        if let Some(feature) = instruction
            .operands
            .iter()
            .find(|operand| !is_allowed(subject, instruction, operand))
        {
            let place = subject.unit.place_of_word(|word| is_cause(feature, word));
            let message = format!(
                "this needs the feature {feature}, which the host does not enable; do without it"
            );
            return Err(Diagnostic::error(&place, message));
        }
    }
    Ok(())
}

fn is_allowed(subject: &Subject, instruction: &Instruction, operand: &Operand) -> bool {
    match operand {
        Operand::Capability(capability) => {
            CAPABILITIES.contains(capability)
                || (subject.stage == Stage::Compute && COMPUTE_CAPABILITIES.contains(capability))
        }
        Operand::LiteralString(name) if instruction.class.opcode == Op::Extension => {
            EXTENSIONS.contains(&name.as_str())
        }
        Operand::BuiltIn(built_in) => BUILT_INS.contains(built_in),
        Operand::ExecutionMode(mode) => EXECUTION_MODES.contains(mode),
        _ => true,
    }
}

/// Whether a word of GLSL asks for `feature`. SPIR-V declares features once, with no line.
fn is_cause(feature: &Operand, word: &str) -> bool {
    let prefixes: &[&str] = match feature {
        Operand::Capability(Capability::Float64) => {
            let is_literal = word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
                && word.ends_with(['f', 'F'])
                && word.contains(['l', 'L']);
            return is_literal
                || word == "double"
                || ["dvec", "dmat", "packDouble"]
                    .iter()
                    .any(|prefix| word.starts_with(prefix));
        }
        Operand::Capability(Capability::SampleRateShading) => {
            return matches!(word, "sample" | "gl_SampleID" | "gl_SamplePosition");
        }
        Operand::Capability(Capability::InterpolationFunction) => &["interpolateAt"],
        Operand::Capability(Capability::ImageGatherExtended) => &["textureGatherOffset"],
        Operand::Capability(Capability::Geometry) => &["gl_PrimitiveID", "gl_Layer"],
        Operand::Capability(Capability::MultiViewport) => &["gl_ViewportIndex"],
        Operand::Capability(Capability::DrawParameters) => &["gl_Base", "gl_DrawID"],
        Operand::Capability(Capability::GroupNonUniform) => &["subgroup", "gl_Subgroup"],
        Operand::Capability(Capability::SubgroupVoteKHR) => &["anyInvocation", "allInvocations"],
        Operand::BuiltIn(BuiltIn::SampleMask) => &["gl_SampleMask"],
        Operand::Capability(Capability::TransformFeedback) => &["xfb_"],
        Operand::ExecutionMode(ExecutionMode::PixelCenterInteger) => &["pixel_center_integer"],
        _ => {
            return word
                .strip_prefix("gl_")
                .is_some_and(|name| name == feature.to_string());
        }
    };
    prefixes.iter().any(|prefix| word.starts_with(prefix))
}
