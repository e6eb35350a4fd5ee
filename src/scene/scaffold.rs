//! Making a folder that a user can edit, from a built-in scene or a lone shader.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::{self, Component, MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use parking_lot::Mutex;
use toml_edit::{Item, Table};
use vkmarble_glsl::Diagnostic;

use super::builtin::{self, LIBRARY, MATERIAL_MANIFEST, MATERIALS, without_parents};
use super::dialect::{self, Home, Translation};
use super::editing::{edit, set, table_in};
use super::editor_files;
use super::files::{LIBRARY_COPY, SceneFiles};
use super::manifest::MANIFEST;
use super::{DEFAULT_SCENE, Loader, Scene, Source, unknown};

/// How the names start of what a new repository or a file manager leaves in a folder.
const BOILERPLATE: [&str; 7] = [
    ".",
    "readme",
    "license",
    "licence",
    "copying",
    "thumbs.db",
    "desktop.ini",
];

/// Files, by their paths from a scene's folder.
type Contents = IndexMap<PathBuf, Vec<u8>>;

/// A lone shader, and the files that it includes.
struct Originals<'a> {
    folder: &'a Path,
    /// From there.
    paths: Vec<&'a Path>,
}

/// Whether a built-in scene has this name.
pub fn is_built_in(name: &str) -> bool {
    builtin::scene_names().any(|known| known == name)
}

/// Copies the built-in scene `name` to `folder`, which must hold no work yet.
pub fn make_folder(folder: &Path, name: &str) -> Result<Source> {
    ensure!(
        is_built_in(name),
        unknown("built-in scene", name, builtin::scene_names())
    );
    fill(folder, built_in_contents(name))
}

/// Makes a scene of the lone shader of `source`, with a copy of each file that it reads. A shader
/// with errors is copied too, so that they can be mended there. They come back with the warnings.
pub fn copy_to_folder(folder: &Path, source: &Source) -> Result<(Source, Vec<Diagnostic>)> {
    let Some(shader) = &source.fragment else {
        bail!("{source} is a scene already: copy its folder");
    };
    let read = Mutex::new(BTreeSet::new());
    let scene = Loader::new().load(source, &|path| {
        read.lock().insert(path.to_owned());
    });
    let Some(draft) = translate(source, shader, String::new())? else {
        let scene = scene?;
        let mut files = built_in_contents(DEFAULT_SCENE);
        let own = Originals::among(&scene.files, shader);
        let prefix = own.prefix(&files)?;
        own.add_to(&mut files, &prefix)?;
        let made = fill(folder, files)?;
        let copy = (folder.join(prefix)).join(shader.file_name().unwrap_or_default());
        edit(&made.manifest, |root| scene.point_at(&copy, folder, root))?;
        return Ok((made, scene.warnings));
    };
    // Only the author's own shaders include others, and media have a folder of their own.
    let mut read = read.into_inner();
    let is_medium = |path: &Path| {
        let mut media = draft.media.values();
        media.any(|medium| medium.canonicalize().ok() == path.canonicalize().ok())
    };
    read.retain(|path| !draft.kept.is_empty() && !is_medium(path));
    let own = Originals::among(&read, shader);
    let prefix = own.prefix(&contents_of(&draft)?)?;
    let translation = translate(source, shader, prefix.clone())?.unwrap_or(draft);
    let mut files = contents_of(&translation)?;
    for (path, kept) in translation.kept {
        files.insert(without_parents(path.as_ref()), kept.text.into_bytes());
    }
    own.add_to(&mut files, &prefix)?;
    let problems = scene.map_or_else(|errors| errors.0, |scene| scene.warnings);
    Ok((fill(folder, files)?, problems))
}

fn built_in_contents(name: &str) -> Contents {
    if let Some(file) = builtin::material_file(name) {
        let all = built_in_contents(MATERIALS);
        let manifest = String::from_utf8_lossy(&all[Path::new(MATERIAL_MANIFEST)]);
        let manifest = manifest.replace("material.frag", &file).into_bytes();
        let shader = all[Path::new(&file)].clone();
        return Contents::from([(MANIFEST.into(), manifest), (file.into(), shader)]);
    }
    let files = builtin::files_in(name).map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
    files.collect()
}

fn translate(source: &Source, shader: &Path, originals: String) -> Result<Option<Translation>> {
    let files = SceneFiles::new(folder_of(shader), &builtin::root(), &|_| {});
    let home = Home::Folder { originals };
    Ok(dialect::translate(source, &files, home)?)
}

/// All but the author's shaders.
fn contents_of(translation: &Translation) -> Result<Contents> {
    let mut files = Contents::new();
    files.insert(MANIFEST.into(), translation.manifest_text().into_bytes());
    for (path, bytes) in &translation.made {
        files.insert(path.into(), bytes.clone());
    }
    for (path, medium) in &translation.media {
        files.insert(path.into(), read(medium)?);
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let files = SceneFiles::new(Path::new(""), Path::new(""), &|_| {});
    let bytes = files.read_large(path);
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

fn folder_of(shader: &Path) -> &Path {
    shader.parent().unwrap_or(Path::new(""))
}

/// A folder as the start of a path in a manifest or an `#include`.
fn as_prefix(folder: &Path) -> String {
    let text = folder.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    if text.is_empty() { text } else { text + "/" }
}

impl<'a> Originals<'a> {
    /// Those of `files` that relative paths lead to, from `shader`.
    fn among(files: &'a BTreeSet<PathBuf>, shader: &'a Path) -> Self {
        let (folder, library) = (folder_of(shader), builtin::root().join(LIBRARY));
        let own = files.iter();
        let own = own.filter(|path| path.is_file() && !path.starts_with(&library));
        let paths = own.filter_map(|path| path.strip_prefix(folder).ok());
        Self {
            folder,
            paths: paths.filter(|path| path.is_relative()).collect(),
        }
    }

    /// Where their folder goes: deep enough for each `..`, and out of the way of `others`.
    fn prefix(&self, others: &Contents) -> Result<String> {
        let climbs = |path: &&Path| {
            let (mut height, mut highest) = (0, 0);
            for part in path.components() {
                height += i32::from(part == Component::ParentDir);
                height -= i32::from(matches!(part, Component::Normal(_)));
                highest = highest.max(height);
            }
            highest as usize
        };
        let depth = self.paths.iter().map(climbs).max().unwrap_or(0);
        let real = fs::canonicalize(self.folder.join("."))?;
        let names = real.ancestors().filter_map(Path::file_name);
        let mut names = Vec::from_iter(names.take(depth));
        names.resize(depth, OsStr::new("_"));
        let prefix = PathBuf::from_iter(names.into_iter().rev());
        let collides = |path: &&Path| {
            let path = without_parents(&prefix.join(path));
            let mut others = others.keys();
            others.any(|other| other.as_os_str().eq_ignore_ascii_case(&path))
        };
        Ok(match self.paths.iter().any(collides) {
            true => as_prefix(&PathBuf::from_iter(
                [OsStr::new("source")].into_iter().chain(&prefix),
            )),
            false => as_prefix(&prefix),
        })
    }

    fn add_to(&self, files: &mut Contents, prefix: &str) -> Result<()> {
        for path in &self.paths {
            let prefix = if path.starts_with(LIBRARY_COPY) {
                ""
            } else {
                prefix
            };
            let bytes = read(&self.folder.join(path))?;
            let copy = without_parents(&Path::new(prefix).join(path));
            files.entry(copy).or_insert(bytes);
        }
        Ok(())
    }
}

/// The library goes with `files`, into the folder where an editor's language server looks for
/// `<vkmarble/…>`.
fn fill(folder: &Path, mut files: Contents) -> Result<Source> {
    let shown = folder.display();
    // `missing/..` would pass for a new folder, and still lead to one that has files.
    let climbs_out_of_nothing = folder
        .ancestors()
        .any(|path| path.ends_with("..") && !path.exists());
    ensure!(
        !folder.as_os_str().is_empty() && !climbs_out_of_nothing,
        "`{shown}` does not name a folder"
    );
    let has_work = fs::read_dir(folder).map(|entries| {
        entries
            .flatten()
            .any(|entry| !is_boilerplate(&entry.file_name()))
    });
    match has_work {
        Ok(true) => bail!("{shown} has files in it already: name a new or empty folder"),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            bail!("cannot make a scene in {shown}: {error}")
        }
        Ok(false) | Err(_) => {}
    }
    for (path, bytes) in built_in_contents(LIBRARY) {
        let path = Path::new(LIBRARY_COPY).join(path);
        files.entry(path).or_insert(bytes);
    }
    for (path, text) in editor_files::all() {
        // Whatever the user has under that name, or in the way of it, stays.
        let is_free = |error: io::Error| error.kind() == io::ErrorKind::NotFound;
        if fs::symlink_metadata(folder.join(path)).is_err_and(is_free) {
            files.entry(path.into()).or_insert(text.into_bytes());
        }
    }
    let is_inside = |path: &Path| {
        path.components()
            .all(|it| matches!(it, Component::Normal(_)))
    };
    if let Some(path) = files.keys().find(|path| !is_inside(path)) {
        bail!(
            "{} would be outside {shown}: name it by a relative path",
            path.display()
        );
    }
    let mut made = Vec::new();
    for (path, bytes) in files {
        let path = folder.join(path);
        if let Err(error) = create(&path, &bytes, &mut made) {
            // Half a scene would make the next try refuse the folder.
            for ours in made.iter().rev() {
                let _ = fs::remove_file(ours).or_else(|_| fs::remove_dir(ours));
            }
            return Err(error).with_context(|| format!("cannot write {}", path.display()));
        }
    }
    Ok(Source::folder(folder))
}

fn is_boilerplate(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    BOILERPLATE.iter().any(|start| name.starts_with(start))
}

/// Writes a file that does not exist yet, and adds to `made` each thing that this makes.
fn create(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders = path.ancestors().skip(1);
    let missing: Vec<&Path> = folders
        .take_while(|folder| !Path::new(".").join(folder).exists())
        .collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    let mut file = File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(bytes)
}

impl Scene {
    /// Gives a folder of its own to a scene that borrows the program's manifest.
    pub fn move_to_folder(&self, folder: &Path) -> Result<Source> {
        let made = match &self.source.fragment {
            None => make_folder(folder, &self.source.name())?,
            Some(_) if self.source.is_built_in_material() => {
                make_folder(folder, &self.source.name())?
            }
            Some(shader) if self.dialect.is_some() => self.translate_in_place(shader, folder)?,
            Some(shader) => {
                let made = make_folder(folder, DEFAULT_SCENE)?;
                edit(&made.manifest, |root| self.point_at(shader, folder, root))?;
                made
            }
        };
        Ok(Source {
            manifest: made.manifest,
            fragment: None,
            channels: made.channels,
            ..self.source.clone()
        })
    }

    /// The user's shader stays where it is, unless the translation has to edit it.
    fn translate_in_place(&self, shader: &Path, folder: &Path) -> Result<Source> {
        let real = |folder: &Path| fs::canonicalize(folder.join(".")).or(path::absolute(folder));
        let beside = real(folder_of(shader))?;
        let back = pathdiff::diff_paths(&beside, real(folder)?).unwrap_or(beside);
        match translate(&self.source, shader, as_prefix(&back))? {
            Some(it) if !it.kept.values().any(|kept| kept.is_edited) => {
                fill(folder, contents_of(&it)?)
            }
            _ => Ok(copy_to_folder(folder, &self.source)?.0),
        }
    }

    /// Makes the default scene's manifest draw with the user's shader, which stays where it is.
    fn point_at(&self, shader: &Path, folder: &Path, root: &mut Table) -> Result<()> {
        let path = pathdiff::diff_paths(fs::canonicalize(shader)?, fs::canonicalize(folder)?)
            .unwrap_or(shader.to_owned());
        let draws = root.get_mut("draw").and_then(Item::as_array_of_tables_mut);
        let draw = draws
            .and_then(|draws| draws.get_mut(0))
            .context("the default scene has no draw")?;
        if let Some(unused) = draw.get("fragment").and_then(Item::as_str) {
            fs::remove_file(folder.join(unused))?;
        }
        set(
            draw,
            "fragment",
            path.to_str()
                .context("the shader's path is not UTF-8")?
                .into(),
        );
        root.decor_mut().clear();
        if let Some(mut first) = root.key_mut("format") {
            first.leaf_decor_mut().clear();
        }

        for (name, _) in self.meshes.iter().filter(|(_, mesh)| mesh.is_screen()) {
            let mesh = table_in(table_in(root, "mesh")?, name)?;
            mesh.clear();
            set(mesh, "screen", toml_edit::InlineTable::new().into());
        }
        if let Some(presets) = root.get_mut("preset").and_then(Item::as_table_mut) {
            presets.retain(|name, table| {
                let (Some(preset), Some(table)) = (self.presets.get(name), table.as_table_mut())
                else {
                    return false;
                };
                table.retain(|key, _| preset.values.contains_key(key));
                true
            });
        }
        Ok(())
    }
}
