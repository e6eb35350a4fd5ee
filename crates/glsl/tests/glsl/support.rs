//! A folder in memory, and short ways to compile from it.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader};
use vkmarble_glsl::{Compiler, Diagnostic, Diagnostics, Files, Severity, Shader, Stage};

pub type Outcome = Result<Arc<Shader>, Diagnostics>;

/// Ends the line at which a test expects the error.
const MARK: &str = "// here";

pub const COLOR: &str = "layout(location = 0) out vec4 color;";

#[derive(Default)]
pub struct Folder {
    files: HashMap<PathBuf, Vec<u8>>,
    reads: Mutex<Vec<PathBuf>>,
}

impl Folder {
    pub fn with(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.into(), bytes.as_ref().to_vec());
        self
    }

    pub fn compile(&self, path: &str) -> Outcome {
        self.compile_with(&mut Compiler::new(&[]), path)
    }

    pub fn compile_with(&self, compiler: &mut Compiler, path: &str) -> Outcome {
        compiler.compile(path.as_ref(), Stage::of(path.as_ref()).unwrap(), self)
    }

    /// The paths asked for since the last call.
    pub fn take_reads(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.reads.lock().unwrap())
    }
}

/// A folder with one file.
pub fn folder(path: &str, bytes: impl AsRef<[u8]>) -> Folder {
    Folder::default().with(path, bytes)
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.reads.lock().unwrap().push(path.to_owned());
        match self.files.get(&self.identity(path)) {
            Some(bytes) => Ok(bytes.clone()),
            None if path.starts_with("lib") => std::fs::read(
                Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("../../shaders")
                    .join(path),
            ),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn library(&self, name: &str) -> PathBuf {
        Path::new("lib").join(name)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::ParentDir => drop(plain.pop()),
                Component::CurDir => {}
                other => plain.push(other),
            }
        }
        plain
    }
}

pub fn compile(path: &str, source: &str) -> Outcome {
    folder(path, source).compile(path)
}

#[track_caller]
pub fn accepted(path: &str, source: &str) -> Arc<Shader> {
    compile(path, source).unwrap_or_else(|errors| panic!("{errors}"))
}

/// A fragment shader with `declarations` from line 1 and `body` in its `main`.
pub fn fragment(declarations: &str, body: &str) -> String {
    format!("{declarations}\n{COLOR}\nvoid main() {{\ncolor = vec4(1);\n{body}\n}}\n")
}

/// The same for the other stages.
pub fn program(declarations: &str, body: &str) -> String {
    format!("{declarations}\nvoid main() {{\n{body}\n}}\n")
}

#[track_caller]
pub fn first_error<T>(outcome: Result<T, Diagnostics>) -> Diagnostic {
    let error = outcome.err().expect("this should be refused").0.remove(0);
    assert_eq!(error.severity, Severity::Error);
    error
}

/// `path:line`, with `/` on every system.
pub fn position(place: &vkmarble_glsl::Place) -> String {
    format!("{}:{}", place.path.display(), place.line).replace('\\', "/")
}

#[track_caller]
pub fn assert_error(error: &Diagnostic, expected_position: &str, words: &str) {
    assert_eq!(
        position(error.place.as_ref().unwrap()),
        expected_position,
        "{error}"
    );
    assert!(error.message.contains(words), "no `{words}` in: {error}");
}

/// Asserts an error that contains `words`, at the line that is marked `// here`.
#[track_caller]
pub fn assert_refused(path: &str, source: &str, words: &str) {
    let line = source.lines().position(|line| line.contains(MARK)).unwrap() + 1;
    let errors = compile(path, source).err();
    let errors = errors.unwrap_or_else(|| panic!("accepted: {source:.400}"));
    assert_error(&errors.0[0], &format!("{path}:{line}"), words);
}

pub fn instructions(shader: &Shader) -> Vec<Instruction> {
    struct List(Vec<Instruction>);
    impl Consumer for List {
        fn initialize(&mut self) -> ParseAction {
            ParseAction::Continue
        }
        fn finalize(&mut self) -> ParseAction {
            ParseAction::Continue
        }
        fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
            ParseAction::Continue
        }
        fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
            self.0.push(instruction);
            ParseAction::Continue
        }
    }
    let mut list = List(Vec::new());
    rspirv::binary::parse_words(&shader.spirv, &mut list).unwrap();
    list.0
}
