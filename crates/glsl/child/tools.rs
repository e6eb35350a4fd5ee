//! The calls to shaderc and to SPIRV-Tools' validator, from `shaderc.h` and `libspirv.h`.

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use crate::protocol::{Message, UNIT_NAME, words_of};

const SHADERC_TARGET_ENV_VULKAN: u32 = 0;
const SHADERC_ENV_VERSION_VULKAN_1_3: u32 = 1 << 22 | 3 << 12;
const SPV_ENV_VULKAN_1_3: u32 = 25;

type Handle = *mut c_void;

/// `spv_const_binary_t`.
#[repr(C)]
struct Binary(*const u32, usize);

/// `spv_diagnostic_t`.
#[repr(C)]
struct Diagnostic {
    line: usize,
    column: usize,
    index: usize,
    error: *const c_char,
}

unsafe extern "C" {
    fn shaderc_compiler_initialize() -> Handle;
    fn shaderc_compile_options_initialize() -> Handle;
    fn shaderc_compile_options_set_target_env(options: Handle, target: u32, version: u32);
    fn shaderc_compile_options_set_generate_debug_info(options: Handle);
    fn shaderc_compile_into_spv(
        compiler: Handle,
        text: *const u8,
        length: usize,
        kind: u32,
        name: *const c_char,
        entry_point: *const c_char,
        options: Handle,
    ) -> Handle;
    fn shaderc_result_get_length(result: Handle) -> usize;
    fn shaderc_result_get_bytes(result: Handle) -> *const u8;
    fn shaderc_result_get_error_message(result: Handle) -> *const c_char;
    fn shaderc_result_release(result: Handle);

    fn spvContextCreate(environment: u32) -> Handle;
    fn spvValidatorOptionsCreate() -> Handle;
    fn spvValidatorOptionsSetFriendlyNames(options: Handle, is_on: bool);
    fn spvValidateWithOptions(
        context: Handle,
        options: Handle,
        binary: &Binary,
        diagnostic: &mut *mut Diagnostic,
    ) -> i32;
    fn spvDiagnosticDestroy(diagnostic: *mut Diagnostic);
}

/// They last as long as the process.
pub struct Tools {
    compiler: Handle,
    options: Handle,
    context: Handle,
    validator_options: Handle,
}

impl Tools {
    pub fn new() -> Self {
        // SAFETY: each handle comes straight from its constructor.
        unsafe {
            let options = shaderc_compile_options_initialize();
            let version = SHADERC_ENV_VERSION_VULKAN_1_3;
            shaderc_compile_options_set_target_env(options, SHADERC_TARGET_ENV_VULKAN, version);
            // Gives the checker a line for each instruction. It is stripped afterwards.
            shaderc_compile_options_set_generate_debug_info(options);
            let validator_options = spvValidatorOptionsCreate();
            // Making names unique takes quadratic time, and shaderc calls every argument `param`.
            spvValidatorOptionsSetFriendlyNames(validator_options, false);
            Self {
                compiler: shaderc_compiler_initialize(),
                options,
                context: spvContextCreate(SPV_ENV_VULKAN_1_3),
                validator_options,
            }
        }
    }

    pub fn compile(&self, glsl: &str, kind: u32) -> Message {
        // SAFETY: the text outlives the call, and the result is copied before it is released.
        unsafe {
            let result = shaderc_compile_into_spv(
                self.compiler,
                glsl.as_ptr(),
                glsl.len(),
                kind,
                UNIT_NAME.as_ptr(),
                c"main".as_ptr(),
                self.options,
            );
            let bytes = match shaderc_result_get_length(result) {
                0 => &[],
                length => slice::from_raw_parts(shaderc_result_get_bytes(result), length),
            };
            let log = CStr::from_ptr(shaderc_result_get_error_message(result));
            let reply = Message {
                words: words_of(bytes),
                text: log.to_string_lossy().into_owned(),
            };
            shaderc_result_release(result);
            reply
        }
    }

    pub fn validate(&self, spirv: &[u32]) -> Message {
        let mut diagnostic = ptr::null_mut();
        // SAFETY: the words outlive the call, and the diagnostic is copied before it is destroyed.
        unsafe {
            let binary = Binary(spirv.as_ptr(), spirv.len());
            let status = spvValidateWithOptions(
                self.context,
                self.validator_options,
                &binary,
                &mut diagnostic,
            );
            let reply = match diagnostic.as_ref() {
                _ if status == 0 => Message::default(),
                Some(fault) => Message {
                    words: vec![fault.index as u32],
                    text: CStr::from_ptr(fault.error).to_string_lossy().into_owned(),
                },
                None => Message {
                    words: vec![0],
                    text: format!("error {status}"),
                },
            };
            spvDiagnosticDestroy(diagnostic);
            reply
        }
    }
}
