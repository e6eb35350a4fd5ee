//! The whole trip from a file to a [`Shader`], and the ways to skip some of it.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::backend::{self, Compiled};
use crate::source::{Define, Unit};
use crate::transcript::Transcript;
use crate::{Diagnostics, Executable, Files, Shader, Stage, Workarounds, blame, limits, log};

/// shaderc's answer for one text, recorded at build time by [`Compiler::prebuild`].
#[derive(Clone, Debug, PartialEq)]
pub struct Prebuilt {
    pub stage: Stage,
    /// The text after includes and macros. It holds no paths, so it matches in any folder.
    pub glsl: &'static str,
    pub spirv: &'static [u32],
    pub log: &'static str,
}

/// A shader, with the text that shaderc was given and its answer.
type Built = (Shader, String, Compiled);

/// The last good result for a path and a wrapper.
struct Remembered {
    wrapper: Option<PathBuf>,
    transcript: Transcript,
    glsl: String,
    compiled: Compiled,
    shader: Arc<Shader>,
}

pub struct Compiler {
    prebuilt: &'static [Prebuilt],
    /// The most recent first.
    remembered: VecDeque<Remembered>,
    compilations: u64,
    defines: Vec<Define>,
}

impl Compiler {
    /// Costs nothing: the child process starts when it is first needed.
    pub fn new(prebuilt: &'static [Prebuilt]) -> Self {
        Self {
            prebuilt,
            remembered: VecDeque::new(),
            compilations: 0,
            defines: Vec::new(),
        }
    }

    /// Starts the child process, and has shaderc build its tables of built-in functions now,
    /// and not at the first edit.
    pub fn warm_up(&mut self) {
        for stage in [Stage::Fragment, Stage::Vertex, Stage::Compute] {
            // A failure will recur in a real compile, which can report it.
            let _ = backend::compile("#version 450\nvoid main() {}\n", stage);
        }
    }

    /// Sets the macros that every shader starts with.
    pub fn define(&mut self, defines: &[Define]) {
        if self.defines != defines {
            self.defines = defines.to_vec();
            self.remembered.clear();
        }
    }

    /// Reads on every core those of `shaders` that are prebuilt, so that their first
    /// [`compile`](Self::compile) is quick. Any other, and any error, is left for that.
    pub fn preload(&mut self, shaders: &[(PathBuf, Stage)], files: &dyn Files) {
        let is_new = |(path, _): &&(PathBuf, Stage)| self.position(path, None).is_none();
        let new = Vec::from_iter(shaders.iter().filter(is_new));
        let next = AtomicUsize::new(0);
        let load_some = || {
            let mut loaded = Vec::new();
            while let Some(&(path, stage)) = new.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (built, transcript) =
                    Transcript::record(files, |files| self.load_prebuilt(path, *stage, files));
                loaded.extend(built.map(|built| (built, transcript)));
            }
            loaded
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let loaded = thread::scope(|scope| {
            let others = Vec::from_iter((1..cores.min(new.len())).map(|_| scope.spawn(load_some)));
            let mut loaded = load_some();
            loaded.extend(
                others
                    .into_iter()
                    .flat_map(|other| other.join().unwrap_or_default()),
            );
            loaded
        });
        for ((shader, glsl, compiled), transcript) in loaded {
            self.remember(shader, None, transcript, glsl, compiled);
        }
    }

    fn load_prebuilt(&self, path: &Path, stage: Stage, files: &dyn Files) -> Option<Built> {
        let unit = Unit::load(path, None, stage, &self.defines, files, &[]).ok()?;
        let compiled = self.recall(&unit.glsl, stage)?;
        let shader = checked(path, stage, &unit, &compiled).ok()?;
        Some((shader, unit.glsl, compiled))
    }

    /// Compiles and checks a shader. While nothing changes, it returns the same `Arc`.
    pub fn compile(
        &mut self,
        path: &Path,
        stage: Stage,
        files: &dyn Files,
    ) -> Result<Arc<Shader>, Diagnostics> {
        self.compile_wrapped(path, None, stage, files)
    }

    /// The same, with the file `wrapper` after it. That has the `main`, and may call the shader's
    /// own as `wrapped_main`.
    pub fn compile_wrapped(
        &mut self,
        path: &Path,
        wrapper: Option<&Path>,
        stage: Stage,
        files: &dyn Files,
    ) -> Result<Arc<Shader>, Diagnostics> {
        if let Some(index) = self.position(path, wrapper)
            && self.remembered[index].shader.stage == stage
            && self.remembered[index].transcript.still_holds(files)
        {
            self.remembered.make_contiguous()[..=index].rotate_right(1);
            return Ok(Arc::clone(&self.remembered[0].shader));
        }
        let (built, transcript) =
            Transcript::record(files, |files| self.load(path, wrapper, stage, files));
        let (shader, glsl, compiled) = built?;
        Ok(self.remember(shader, wrapper, transcript, glsl, compiled))
    }

    /// Files need no guards, so one may come again by chance, under macros that break its
    /// declarations. A file with an error is therefore tried again without such repeats.
    fn load(
        &mut self,
        path: &Path,
        wrapper: Option<&Path>,
        stage: Stage,
        files: &dyn Files,
    ) -> Result<Built, Diagnostics> {
        let mut unrepeated = Vec::new();
        let mut first_errors = None;
        let mut last_text = None;
        loop {
            let errors = match Unit::load(path, wrapper, stage, &self.defines, files, &unrepeated) {
                Err(error) => Diagnostics::from(error),
                Ok(unit) if last_text.replace(unit.glsl.clone()).as_ref() == Some(&unit.glsl) => {
                    break;
                }
                Ok(unit) => match self.build(path, stage, unit) {
                    Ok(built) => return Ok(built),
                    Err(errors) => errors,
                },
            };
            let blamed = errors.0.iter().find_map(|error| error.place.as_ref());
            let blamed = blamed.map(|place| place.path.clone());
            first_errors.get_or_insert(errors);
            match blamed.filter(|file| file != path && !unrepeated.contains(file)) {
                Some(file) => unrepeated.push(file),
                None => break,
            }
        }
        Err(first_errors.expect("only a failure ends the loop"))
    }

    fn build(&mut self, path: &Path, stage: Stage, unit: Unit) -> Result<Built, Diagnostics> {
        let failed = |failure| blame::failure(&failure, &unit, stage);
        let recalled = self.recall(&unit.glsl, stage);
        let is_new = recalled.is_none();
        self.compilations += u64::from(is_new);
        let compiled = match recalled {
            Some(compiled) => compiled,
            None => backend::compile(&unit.glsl, stage).map_err(failed)?,
        };
        let shader = checked(path, stage, &unit, &compiled)?;
        // The same text gives the same words, so what is recalled has been validated.
        if is_new && let Some(invalid) = backend::validate(&shader.spirv).map_err(failed)? {
            return Err(blame::invalid(&invalid, &compiled.spirv, &unit).into());
        }
        Ok((shader, unit.glsl, compiled))
    }

    /// How many times shaderc has run, not counting [`warm_up`](Self::warm_up).
    pub fn compilations(&self) -> u64 {
        self.compilations
    }

    /// Compiles a shader into a Rust expression of type [`Prebuilt`], for a build script.
    pub fn prebuild(
        &mut self,
        path: &Path,
        stage: Stage,
        files: &dyn Files,
    ) -> Result<String, Diagnostics> {
        let shader = self.compile(path, stage, files)?;
        for workarounds in [Workarounds::default(), Workarounds::ALL] {
            Executable::new(&shader, workarounds)?;
        }
        let Remembered { glsl, compiled, .. } = &self.remembered[0];
        let Compiled { spirv, log } = compiled;
        Ok(format!(
            "vkmarble_glsl::Prebuilt {{ stage: vkmarble_glsl::Stage::{stage:?}, \
             glsl: {glsl:?}, spirv: &{spirv:?}, log: {log:?} }}"
        ))
    }

    fn recall(&self, glsl: &str, stage: Stage) -> Option<Compiled> {
        let mut remembered = self.remembered.iter();
        if let Some(old) = remembered.find(|old| old.shader.stage == stage && old.glsl == glsl) {
            return Some(old.compiled.clone());
        }
        let mut prebuilt = self.prebuilt.iter();
        let found = prebuilt.find(|built| built.stage == stage && built.glsl == glsl)?;
        Some(Compiled {
            spirv: found.spirv.into(),
            log: found.log.into(),
        })
    }

    fn position(&self, path: &Path, wrapper: Option<&Path>) -> Option<usize> {
        self.remembered
            .iter()
            .position(|old| old.shader.path == path && old.wrapper.as_deref() == wrapper)
    }

    fn remember(
        &mut self,
        shader: Shader,
        wrapper: Option<&Path>,
        transcript: Transcript,
        glsl: String,
        compiled: Compiled,
    ) -> Arc<Shader> {
        let index = self.position(&shader.path, wrapper);
        let shader = match index.and_then(|index| self.remembered.remove(index)) {
            Some(old) if *old.shader == shader => old.shader,
            _ => Arc::new(shader),
        };
        self.remembered.push_front(Remembered {
            wrapper: wrapper.map(Path::to_owned),
            transcript,
            glsl,
            compiled,
            shader: Arc::clone(&shader),
        });
        self.remembered.truncate(limits::REMEMBERED_SHADERS);
        shader
    }
}

/// The shader that shaderc's answer for `unit` makes, or the errors in it.
fn checked(
    path: &Path,
    stage: Stage,
    unit: &Unit,
    compiled: &Compiled,
) -> Result<Shader, Diagnostics> {
    if compiled.spirv.is_empty() {
        return Err(log::errors(&compiled.log, unit));
    }
    let warnings = log::warnings(&compiled.log, unit);
    let mut shader = Shader::new(path, stage, unit, &compiled.spirv, warnings)?;
    shader.is_prebuilt = matches!(compiled.spirv, Cow::Borrowed(_));
    Ok(shader)
}
