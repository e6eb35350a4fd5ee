//! The one call to shaderc.

use std::borrow::Cow;
use std::sync::{Arc, mpsc};
use std::thread;

use shaderc::{CompileOptions, EnvVersion, ShaderKind, TargetEnv};

use crate::{Stage, limits};

/// What shaderc's log calls the text. Real paths never reach it.
pub const UNIT_NAME: &str = "unit";

/// shaderc's output, with line numbers that count in the expanded text.
#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub spirv: Cow<'static, [u32]>,
    pub log: Cow<'static, str>,
}

/// shaderc, started on first use.
#[derive(Default)]
pub struct Backend(Option<Arc<shaderc::Compiler>>);

impl Backend {
    /// Fails with shaderc's log.
    ///
    /// The work gets a thread of its own for the sake of a deep stack. shaderc cannot be
    /// interrupted, so if it overruns its time, that thread is left to finish alone.
    pub fn compile(&mut self, glsl: &str, stage: Stage) -> Result<Compiled, String> {
        let compiler = match &self.0 {
            Some(compiler) => compiler,
            None => self
                .0
                .insert(Arc::new(shaderc::Compiler::new().map_err(log_of)?)),
        };
        let (compiler, glsl) = (Arc::clone(compiler), glsl.to_owned());
        let (sender, receiver) = mpsc::channel();
        let worker = thread::Builder::new()
            .name("shaderc".into())
            .stack_size(limits::SHADERC_STACK_BYTES)
            .spawn(move || sender.send(run(&compiler, &glsl, stage).map_err(log_of)))
            .map_err(|error| format!("cannot start the compiler's thread: {error}"))?;
        let result = receiver
            .recv_timeout(limits::SHADERC_TIME)
            .map_err(|_| "the compiler did not finish; simplify the shader")?;
        // Joined, so that the process never exits while the thread is cleaning up inside shaderc.
        let _ = worker.join();
        result
    }
}

fn run(compiler: &shaderc::Compiler, glsl: &str, stage: Stage) -> shaderc::Result<Compiled> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    // Gives the checker a line for each instruction. It is stripped afterwards.
    options.set_generate_debug_info();
    let kind = match stage {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::Fragment => ShaderKind::Fragment,
        Stage::Compute => ShaderKind::Compute,
    };
    let artifact = compiler.compile_into_spirv(glsl, kind, UNIT_NAME, "main", Some(&options))?;
    Ok(Compiled {
        spirv: artifact.as_binary().to_vec().into(),
        log: artifact.get_warning_messages().into(),
    })
}

fn log_of(error: shaderc::Error) -> String {
    match error {
        shaderc::Error::CompilationError(_, log) => log,
        other => other.to_string(),
    }
}
