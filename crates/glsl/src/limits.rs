//! Every limit, in one place. `docs/shader-errors.md` lists them for users.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::Stage;

// These keep this crate within its stack, memory and time.

pub const SOURCE_BYTES: usize = 2 << 20;
pub const INCLUDE_DEPTH: usize = 32;
/// Tokens of the files that are read, as often as each is included.
pub const INCLUDED_TOKENS: usize = 4_000_000;
/// Bytes of tokens that macro expansion may copy, intermediate results included.
pub const MACRO_BYTES: usize = 4 << 20;
pub const MACRO_PARAMETERS: usize = 255;
pub const TOKENS: usize = 250_000;
/// Of brackets, of macro calls in macro arguments, and of `#if` expressions.
pub const NESTING: usize = 128;
pub const STRUCT_DEPTH: usize = 16;
/// Array elements and struct fields in one struct or constant, however they nest.
pub const ELEMENTS: u64 = 65_536;
/// For one request to the child process. `backend/protocol.rs` limits its memory.
pub const COMPILE_TIME: Duration = Duration::from_secs(15);

// These are what every Vulkan 1.3 device offers, or what the host sets aside.

pub const BINDINGS: RangeInclusive<u32> = 1..=63;
pub const SAMPLERS: usize = 16;
pub const STORAGE_IMAGES: usize = 4;
/// The fourth is the host's.
pub const STORAGE_BUFFERS: usize = 3;
pub const FRAGMENT_OUTPUTS: u32 = 4;
/// The push constants that every Vulkan device has.
pub const PUSH_CONSTANT_BYTES: usize = 128;
/// Room for a block's most members, at the size of a `vec4`.
pub const LOOSE_UNIFORM_BYTES: usize = 16 * BLOCK_MEMBERS as usize;
pub const LOCATIONS: u64 = 16;
pub const TEXEL_OFFSETS: RangeInclusive<i32> = -8..=7;

/// Of a stage's loose uniforms. What it declares with no binding follows them.
pub fn loose_uniform_binding(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex | Stage::Compute => 64,
        Stage::Fragment => 128,
    }
}

// These spare the driver, which inlines every call and keeps variables on a thread's stack.

pub const VARIABLE_BYTES: u64 = 64 << 10;
pub const INLINED_VARIABLE_BYTES: u64 = 256 << 10;
pub const INLINED_INSTRUCTIONS: u64 = 500_000;
/// Of branches, loops and calls.
pub const CONTROL_DEPTH: u64 = 256;

// These bound the compiler's own memory and output.

pub const REMEMBERED_SHADERS: usize = 128;
pub const BLOCK_MEMBERS: u32 = 256;
pub const LOG_LINES: usize = 500;
pub const DIAGNOSTICS: usize = 20;
