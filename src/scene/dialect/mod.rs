//! Shaders that were written for other tools. Each is translated to an ordinary scene, whose files
//! the loader finds in memory, and `new` writes to a folder.

mod bonzomatic;
mod canvas;
mod glsl_viewer;
mod media;
mod original;
mod sandbox;
mod shadertoy;
mod stand_in;
mod translation;
mod uniforms;

use vkmarble_glsl::Diagnostic;

use super::errors::Loaded;
use super::files::SceneFiles;
use super::source::Source;
use original::Original;
pub use translation::{Home, Translation, shown_image};

/// The conventions of one tool.
struct Dialect {
    /// What `check` says that such a file is.
    name: &'static str,
    recognizes: fn(&Original) -> bool,
    translate: fn(&Original, &mut Translation) -> Loaded<()>,
}

/// The first that recognizes a file has it.
const DIALECTS: &[Dialect] = &[
    shadertoy::EXPORT,
    shadertoy::PASTED,
    bonzomatic::DIALECT,
    sandbox::DIALECT,
    glsl_viewer::DIALECT,
];

/// `None` if `source` is a scene already, or a plain fragment shader.
pub fn translate(source: &Source, files: &SceneFiles, home: Home) -> Loaded<Option<Translation>> {
    let original = source.fragment.as_ref();
    let original = original.map(|path| Original::read(path, source, files));
    let found = original.transpose()?.and_then(|original| {
        let dialect = DIALECTS.iter().find(|it| (it.recognizes)(&original))?;
        Some((dialect, original))
    });
    let Some((dialect, original)) = found else {
        if source.channels.is_empty() {
            return Ok(None);
        }
        let message = format!(
            "--channel is for another tool's shader, and {source} is not one. A scene names its files in `[image.NAME]`"
        );
        return Err(Diagnostic::unplaced(message).into());
    };
    let mut translation = Translation::new(dialect.name, &original, home);
    (dialect.translate)(&original, &mut translation)?;
    Ok(Some(translation))
}
