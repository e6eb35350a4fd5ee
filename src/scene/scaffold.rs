//! Making a folder that a user can edit, from a built-in scene.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Item, Table};

use super::builtin::{self, LIBRARY};
use super::editing::{edit, set, table_in};
use super::files::LIBRARY_COPY;
use super::{DEFAULT_SCENE, Scene, Source, unknown};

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

/// Copies the built-in scene `name` to `folder`, which must hold no work yet.
///
/// The library goes with it, into the folder where an editor's language server looks for
/// `<vkmarble/…>`.
pub fn make_folder(folder: &Path, name: &str) -> Result<Source> {
    ensure!(
        builtin::scene_names().any(|known| known == name),
        unknown("built-in scene", name, builtin::scene_names())
    );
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
    let scene = builtin::files_in(name).map(|(path, bytes)| (folder.join(path), bytes));
    let library = builtin::files_in(LIBRARY)
        .map(|(path, bytes)| (folder.join(LIBRARY_COPY).join(path), bytes));
    let mut made = Vec::new();
    for (path, bytes) in scene.chain(library) {
        if let Err(error) = create(&path, bytes, &mut made) {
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
        let bare = self.source.fragment.as_ref();
        let source = make_folder(
            folder,
            &bare.map_or(self.source.name(), |_| DEFAULT_SCENE.into()),
        )?;
        if let Some(bare) = bare {
            edit(&source.manifest, |root| self.point_at(bare, folder, root))?;
        }
        Ok(Source {
            model: self.source.model.clone(),
            audio: self.source.audio.clone(),
            ..source
        })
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
