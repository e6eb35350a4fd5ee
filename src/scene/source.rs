//! Where a scene comes from.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use vkmarble_glsl::Define;

use super::builtin::{self, DEFAULT_SCENE, EMBEDDED, MATERIAL_MANIFEST, MATERIALS};
use super::manifest::MANIFEST;
use super::names::{has_extension, is_typo_of};
use super::stand_in::StandIn;
use crate::mesh::MODEL_EXTENSIONS;

/// The files of a scene. A built-in one is a folder like any other.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The `scene.toml`.
    pub manifest: PathBuf,
    /// A shader on its own. Another tool's is translated to a scene, and any other takes the place
    /// of the first draw's.
    pub fragment: Option<PathBuf>,
    /// The files to attach to that shader's channels.
    pub channels: BTreeMap<u32, PathBuf>,
    pub model: Option<StandIn>,
    /// The macros that every shader starts with.
    pub defines: Vec<Define>,
    /// A sound that takes the place of every audio image's.
    pub audio: Option<PathBuf>,
    /// The scene gets a view in which the studio lights the materials of shaders with a `main`.
    /// That takes more compiling, so it is there only when asked for.
    pub studio: bool,
    /// A picture of all directions, which takes the place of the studio's own lights.
    pub environment: Option<PathBuf>,
}

impl Source {
    /// Finds what a user means by `scene`: a folder, a `.toml`, a fragment shader, or a built-in
    /// scene's name.
    pub fn find(scene: &Path) -> Result<Self> {
        let extension = scene
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let builtin =
            builtin::scene_names().find(|name| scene.as_os_str().eq_ignore_ascii_case(name));
        if scene.join(MANIFEST).is_file() {
            return Ok(Self::folder(scene));
        }
        if let Some(file) = builtin.and_then(builtin::material_file) {
            let folder = builtin::root().join(MATERIALS);
            return Ok(Self {
                manifest: folder.join(MATERIAL_MANIFEST),
                fragment: Some(folder.join(file)),
                ..Self::default()
            });
        }
        if let Some(name) = builtin {
            return Ok(Self::folder(&builtin::root().join(name)));
        }
        let shown = scene.display();
        if scene.is_dir() {
            bail!("the folder {shown} has no {MANIFEST}. `vkmarble new FOLDER` makes a scene");
        }
        if !scene.exists() {
            let names: Vec<_> = builtin::scene_names().collect();
            let meant = (names.iter()).find(|name| is_typo_of(&shown.to_string(), name));
            bail!(
                "{shown} is not a file, a folder or a built-in scene ({}){}",
                names.join(", "),
                meant.map_or(String::new(), |name| format!(": did you mean `{name}`?"))
            );
        }
        match extension.as_str() {
            "toml" => Ok(Self {
                manifest: scene.to_owned(),
                ..Self::default()
            }),
            _ if extension.is_empty() || is_shader(scene) => Ok(Self {
                fragment: Some(scene.to_owned()),
                ..Self::default()
            }),
            _ if is_model(scene) => {
                bail!("{shown} is a model, and not a scene: give it with --mesh")
            }
            _ => bail!(
                "{shown} is not a scene: name a folder, its {MANIFEST}, or a .frag, .fs, .fsh, .glsl or .json file"
            ),
        }
    }

    /// The scene in `folder`.
    pub fn folder(folder: &Path) -> Self {
        Self {
            manifest: folder.join(MANIFEST),
            fragment: None,
            channels: BTreeMap::new(),
            model: None,
            defines: Vec::new(),
            audio: None,
            studio: false,
            environment: None,
        }
    }

    /// Whether it is `other`, but perhaps with another model.
    pub fn is_same_scene(&self, other: &Self) -> bool {
        (&self.manifest, &self.fragment) == (&other.manifest, &other.fragment)
    }

    /// The folder that the manifest's paths start from.
    pub fn base(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new(""))
    }

    /// The folder of its lone shader, or else of its manifest.
    pub fn own_folder(&self) -> &Path {
        let shaders = self.fragment.as_deref().and_then(Path::parent);
        shaders.unwrap_or(self.base())
    }

    /// Whether the manifest is the user's to change, and not the program's.
    pub fn has_own_manifest(&self) -> bool {
        self.fragment.is_none() && !self.manifest.starts_with(EMBEDDED)
    }

    /// Whether it is one of the built-in materials.
    pub fn is_built_in_material(&self) -> bool {
        self.fragment.is_some() && self.manifest.ends_with(MATERIAL_MANIFEST)
    }

    /// Whether there is any file of it that a user can edit.
    pub fn is_on_disk(&self) -> bool {
        (self.fragment.as_ref()).is_some_and(|path| !path.starts_with(EMBEDDED))
            || self.environment.is_some()
            || self.model.iter().any(|model| model.form.path().is_some())
            || self.audio.is_some()
            || self.has_own_manifest()
    }

    /// A short name, for the window's title and for files that the program names.
    pub fn name(&self) -> String {
        let folder = std::path::absolute(self.base().join(".")).unwrap_or_default();
        let name = self
            .fragment
            .as_deref()
            .map_or(folder.file_name(), Path::file_stem);
        name.map_or("scene".into(), |name| name.to_string_lossy().into_owned())
    }
}

impl Default for Source {
    fn default() -> Self {
        Self::folder(&builtin::root().join(DEFAULT_SCENE))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fragment
            .as_ref()
            .unwrap_or(&self.manifest)
            .display()
            .fmt(f)
    }
}

/// Whether its extension is one that a lone shader may have.
pub fn is_shader(path: &Path) -> bool {
    has_extension(path, &["frag", "fs", "fsh", "glsl", "json"])
}

/// Whether its extension is that of a picture with a high dynamic range.
pub fn is_environment(path: &Path) -> bool {
    has_extension(path, &["hdr", "exr"])
}

/// Whether its extension is that of a model file.
pub fn is_model(path: &Path) -> bool {
    has_extension(path, &MODEL_EXTENSIONS)
}
