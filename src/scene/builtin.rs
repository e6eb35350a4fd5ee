//! The scenes and the shader library that come with the program.

use std::env;
use std::path::{Path, PathBuf};

use super::manifest::MANIFEST;

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The scene that runs when none is named.
pub const DEFAULT_SCENE: &str = "marble";

/// The folder of the built-in materials, and the manifest that they share.
pub const MATERIALS: &str = "materials";
pub const MATERIAL_MANIFEST: &str = "stand.toml";

/// The folder that embedded files seem to be in. No file system is asked about it.
pub const EMBEDDED: &str = "<built-in>";

/// The folder of `#include <vkmarble/…>`, within the built-in files.
pub const LIBRARY: &str = "lib";

/// The folder of the built-in files: `shaders` in a checkout, so that they can be edited there,
/// and [`EMBEDDED`] elsewhere.
pub fn root() -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    let program = env::current_exe().unwrap_or_default();
    let is_checkout = |shaders: &PathBuf| {
        shaders.join(DEFAULT_SCENE).join(MANIFEST).is_file() && shaders.join(LIBRARY).is_dir()
    };
    match here
        .ancestors()
        .chain(program.ancestors())
        .map(|folder| folder.join("shaders"))
        .find(is_checkout)
    {
        Some(shaders) => shaders.strip_prefix(&here).unwrap_or(&shaders).to_owned(),
        None => EMBEDDED.into(),
    }
}

/// The scenes with a folder, and then the materials.
pub fn scene_names() -> impl Iterator<Item = &'static str> {
    let paths = FILES.iter().map(|(path, _)| path);
    let folders = paths.filter_map(|path| path.strip_suffix(MANIFEST)?.strip_suffix('/'));
    folders.chain(material_names())
}

/// The name of the built-in material's file, if there is one called `name`.
pub fn material_file(name: &str) -> Option<String> {
    material_names()
        .find(|&known| known == name)
        .map(|name| format!("{name}.frag"))
}

fn material_names() -> impl Iterator<Item = &'static str> {
    let names = files_in(MATERIALS).filter_map(|(path, _)| path.to_str());
    names.filter_map(|name| name.strip_suffix(".frag"))
}

/// The embedded files in `folder`, with their paths from there.
pub fn files_in(folder: &str) -> impl Iterator<Item = (&'static Path, &'static [u8])> {
    FILES
        .iter()
        .filter_map(move |&(path, bytes)| Some((Path::new(path).strip_prefix(folder).ok()?, bytes)))
}

/// The embedded file at `path`, which is relative to [`EMBEDDED`] and may go through `..`.
pub fn file(path: &Path) -> Option<&'static [u8]> {
    let path = without_parents(path);
    FILES
        .iter()
        .find(|(name, _)| Path::new(name) == path)
        .map(|&(_, bytes)| bytes)
}

pub fn without_parents(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.iter().filter(|part| *part != ".") {
        if part != ".." || plain.ends_with("..") || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}
