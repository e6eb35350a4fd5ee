//! The `#extension`s that need no device feature beyond the host's.

use super::token::{Fault, Origin, Token};

pub const ALLOWED: [&str; 6] = [
    "GL_EXT_control_flow_attributes",
    "GL_EXT_debug_printf",
    "GL_EXT_demote_to_helper_invocation",
    "GL_EXT_null_initializer",
    "GL_EXT_terminate_invocation",
    "GL_KHR_shader_subgroup_basic",
];

/// What these add is already in GLSL 4.50 or in our preprocessor.
pub const BUILT_IN: [&str; 24] = [
    "GL_ARB_compute_shader",
    "GL_ARB_derivative_control",
    "GL_ARB_draw_buffers",
    "GL_ARB_enhanced_layouts",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_explicit_uniform_location",
    "GL_ARB_gpu_shader5",
    "GL_ARB_separate_shader_objects",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_image_load_store",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_shading_language_420pack",
    "GL_ARB_shading_language_include",
    "GL_ARB_texture_gather",
    "GL_EXT_draw_buffers",
    "GL_EXT_frag_depth",
    "GL_EXT_gpu_shader4",
    "GL_EXT_shader_texture_lod",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_GOOGLE_include_directive",
    "GL_KHR_vulkan_glsl",
    "GL_OES_standard_derivatives",
    "GL_OES_texture_3D",
    "GL_OES_texture_float",
];

/// The line to hand on to shaderc, if it needs one. As in OpenGL, code of an `is_old` version may
/// ask for an extension that it does not get.
pub fn directive(origin: Origin, rest: &[Token], is_old: bool) -> Result<Option<String>, Fault> {
    let words: Vec<&str> = rest.iter().map(|token| &*token.text).collect();
    match words[..] {
        [_, ":", "disable"] => Ok(None),
        [name, ":", "enable" | "require" | "warn"] if BUILT_IN.contains(&name) => Ok(None),
        [name, ":", "enable" | "require" | "warn"] if ALLOWED.contains(&name) => {
            Ok(Some(format!("#extension {name} : enable")))
        }
        [_, ":", "enable" | "warn"] if is_old => Ok(None),
        [name, ":", "enable" | "require" | "warn"] => Err(origin.fault(format!(
            "the extension `{name}` is not available; these are: {}",
            ALLOWED.join(", ")
        ))),
        _ => Err(origin.fault("write `#extension NAME : enable`")),
    }
}
