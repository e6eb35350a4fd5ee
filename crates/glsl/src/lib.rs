//! GLSL to SPIR-V that is known to fit vkmarble's host.
//!
//! A shader makes one trip through four modules:
//!
//! 1. `source` expands includes and macros, and remembers where each token was written.
//! 2. `backend` has shaderc compile the expanded text, in a child process.
//! 3. `spirv` indexes the result, and in the end rewrites it.
//! 4. `check` reflects its [`Interface`], and refuses what a driver could not be given.
//!
//! Last, `backend` has the validator read the SPIR-V that the driver will get.
//!
//! Start at [`Compiler::compile`]. [`probe`] makes copies of a shader that show what it does.

mod backend;
mod blame;
mod check;
mod compiler;
mod diagnostic;
mod executable;
mod files;
mod interface;
mod jittered;
mod limits;
mod link;
mod listing;
mod log;
pub mod probe;
mod shader;
mod source;
mod spirv;
mod stage;
mod transcript;
mod vertex;

pub use backend::time_in_tools;
pub use compiler::{Compiler, Prebuilt};
pub use diagnostic::{Diagnostic, Diagnostics, Place, Severity, harmless};
pub use executable::Executable;
pub use files::{Files, decode, normalize_line_ends};
pub use interface::{
    FrameBlock, Interface, Member, Sampler, Scalar, Shape, StorageBuffer, StorageImage,
    TexelFormat, Type, Varying, Workgroup,
};
pub use limits::{LOOSE_UNIFORM_BYTES, PUSH_CONSTANT_BYTES, loose_uniform_binding};
pub use link::{check_outputs, check_vertex_inputs, link, match_by_name};
pub use listing::{Line, SourceFile};
pub use shader::Shader;
pub use source::Define;
pub use source::{Lexeme, MaterialFunction, SHADERTOY_WRAPPER, STUDIO_WRAPPER, lexemes};
pub use spirv::{HOST_SET, Status, Workarounds, jitter::Jitter};
pub use stage::Stage;
pub use vertex::{VERTEX_INPUTS, VertexInput, VertexStream};
