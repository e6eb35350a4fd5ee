//! Checking a shader file that is only a part of a scene.

use std::path::Path;

use vkmarble_glsl::{Compiler, Define, Diagnostic, Files, Stage, check_vertex_inputs, lexemes};

use super::parameters;
use crate::scene::errors::Loaded;
use crate::scene::files::SceneFiles;
use crate::scene::{Parameter, builtin, frame};

const INCLUDE_EXTENSIONS: [&str; 5] = ["glsl", "glsli", "glslh", "inc", "h"];
const ENTRY_POINTS: [&str; 4] = ["main", "mainImage", "mainCubemap", "material"];

/// A kind of file that cannot be drawn by itself.
#[derive(Clone, Copy)]
pub enum Part {
    Vertex,
    Compute,
    Include,
}

/// What a part declares.
pub struct CheckedPart {
    pub parameters: Vec<Parameter>,
    pub warnings: Vec<Diagnostic>,
}

impl Part {
    /// `None` for a file that may be a scene.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().filter(|_| path.is_file())?;
        let may_be_included =
            (INCLUDE_EXTENSIONS.iter()).any(|it| extension.eq_ignore_ascii_case(it));
        match Stage::of(path) {
            Some(Stage::Vertex) => Some(Self::Vertex),
            Some(Stage::Compute) => Some(Self::Compute),
            _ if may_be_included && !has_entry_point(&text_of(path)?) => Some(Self::Include),
            _ => None,
        }
    }

    /// In words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "a vertex shader",
            Self::Compute => "a compute shader",
            Self::Include => "a file to include",
        }
    }

    /// Compiles it with no scene around it.
    pub fn check(self, path: &Path, defines: &[Define]) -> Loaded<CheckedPart> {
        let mut compiler = Compiler::new(builtin::PREBUILT);
        compiler.define(defines);
        let mut files = files_beside(path);
        let shader = match self {
            Self::Vertex => compiler.compile(path, Stage::Vertex, &files)?,
            Self::Compute => compiler.compile(path, Stage::Compute, &files)?,
            Self::Include => {
                let text = text_of(path).unwrap_or_default();
                let mut compile = |stage, body| {
                    let whole = format!("{text}\n\nvoid main() {{ {body} }}\n");
                    files.in_memory.insert(path.to_owned(), whole.into_bytes());
                    compiler.compile(path, stage, &files)
                };
                // It is good if any stage can use it.
                compile(Stage::Fragment, "").or_else(|errors| {
                    compile(Stage::Compute, "")
                        .or_else(|_| compile(Stage::Vertex, "gl_Position = vec4(0.0);"))
                        .map_err(|_| errors)
                })?
            }
        };
        frame::check(&shader)?;
        if shader.stage == Stage::Vertex {
            check_vertex_inputs(&shader, true)?;
        }
        Ok(CheckedPart {
            parameters: parameters::gather([&shader].into_iter())?,
            warnings: shader.warnings.clone(),
        })
    }
}

fn files_beside(path: &Path) -> SceneFiles<'static> {
    let folder = path.parent().unwrap_or(Path::new(""));
    SceneFiles::new(folder, &builtin::root(), &|_| {})
}

/// A file that cannot be read is left to the scene's loader, which says why.
fn text_of(path: &Path) -> Option<String> {
    let bytes = files_beside(path).read(path).ok()?;
    Some(vkmarble_glsl::decode(&bytes))
}

/// A Shadertoy export has its entry points inside strings.
fn has_entry_point(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
        || lexemes(text).windows(3).any(|words| {
            let [ty, name, next] = [0, 1, 2].map(|index| &*words[index].text);
            matches!(ty, "void" | "Material" | "define")
                && ENTRY_POINTS.contains(&name)
                && next == "("
        })
}
