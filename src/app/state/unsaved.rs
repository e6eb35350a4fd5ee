//! Keeping what was chosen in the window, and not saved, for the next launch of its scene.
//!
//! Each change is written at once, so it does not matter how the program ends.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::output;
use crate::scene::{CameraChoices, Choices, Form, STUDIO_VIEW, Source, StandIn};

/// The file's contents.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Unsaved {
    pub choices: Choices,
    pub model: Option<StandIn>,
    pub environment: Option<PathBuf>,
    /// A view's name, and how its camera was moved.
    pub camera: Option<(Option<String>, CameraChoices)>,
}

/// One scene's file in the user's state folder.
pub struct UnsavedFile {
    /// `None` where nothing is to be kept.
    path: Option<PathBuf>,
    pub contents: Unsaved,
}

impl UnsavedFile {
    /// A file that is neither read nor written.
    pub fn none() -> Self {
        Self {
            path: None,
            contents: Unsaved::default(),
        }
    }

    /// A file that is missing or damaged counts as empty.
    pub fn open(source: &Source) -> Self {
        let path = crate::folders::state().map(|folder| folder.join(file_name(source)));
        let bytes = path.as_ref().and_then(|path| fs::read(path).ok());
        let mut contents: Unsaved = bytes
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        (contents.model).take_if(|model| model.form.path().is_some_and(|path| !path.exists()));
        contents.environment.take_if(|path| !path.exists());
        Self { path, contents }
    }

    pub fn is_kept(&self) -> bool {
        self.path.is_some()
    }

    /// Changes the contents, on disk too.
    pub fn edit(&mut self, change: impl FnOnce(&mut Unsaved)) {
        let old = self.contents.clone();
        change(&mut self.contents);
        let Some(path) = self.path.as_ref().filter(|_| self.contents != old) else {
            return;
        };
        if let Err(error) = self.write(path) {
            say!("warning: {error:#}. What you do not save will be lost when the window closes");
            self.path = None;
        }
    }

    fn write(&self, path: &Path) -> Result<()> {
        if self.contents.is_empty() {
            return match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    Err(error).with_context(|| format!("cannot remove {}", path.display()))
                }
                _ => Ok(()),
            };
        }
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        output::replace(path, |file| {
            Ok(serde_json::to_writer_pretty(file, &self.contents)?)
        })
    }
}

impl Unsaved {
    /// A view or a camera alone is only where the user was looking.
    pub fn is_empty(&self) -> bool {
        self.names().is_empty()
    }

    /// What it holds, for the user to read.
    pub fn names(&self) -> Vec<String> {
        let Choices {
            preset,
            values,
            volumes,
            ..
        } = &self.choices;
        let mut names: Vec<String> = values.keys().chain(volumes.keys()).cloned().collect();
        names.extend(preset.iter().map(|name| format!("the preset {name}")));
        names.extend(self.model.iter().map(|model| model.form.to_string()));
        names.extend(
            self.environment
                .iter()
                .map(|path| path.display().to_string()),
        );
        names
    }

    /// Takes up the model and the environment, where `new` differs from `old`.
    pub fn follow(&mut self, old: &Source, new: &Source) {
        // The next launch may be from another folder.
        let absolute = |path: &PathBuf| path::absolute(path).unwrap_or_else(|_| path.clone());
        if new.model != old.model {
            self.model = new.model.clone();
            if let Some(Form::Model { path, .. }) = self.model.as_mut().map(|it| &mut it.form) {
                *path = absolute(path);
            }
        }
        if new.environment != old.environment {
            self.environment = new.environment.as_ref().map(absolute);
        }
    }

    /// Puts it over `choices` and `source`, and says so. Gives it back unless it is empty.
    pub fn restore(self, choices: &mut Choices, source: &mut Source) -> Option<Self> {
        if self.is_empty() {
            return None;
        }
        choices.follow(&Choices::default(), &self.choices);
        source.model = self.model.clone().or(source.model.take());
        source.environment = self.environment.clone().or(source.environment.take());
        source.studio |= self.choices.view.as_deref() == Some(STUDIO_VIEW);
        say!(
            "restored what was not saved last time: {}. Ctrl+S saves it, and the overlay can discard it",
            self.names().join(", ")
        );
        Some(self)
    }

    /// The part that the command line's `choices` and `source` do not overrule.
    pub fn under(&self, choices: &Choices, source: &Source) -> Self {
        let mut rest = self.clone();
        // A preset is a whole look, which any of these would alter.
        if choices.preset.is_some() {
            rest.choices = Choices::default();
        }
        let values = &mut rest.choices.values;
        values.retain(|name, _| !choices.values.contains_key(name));
        rest.choices.view.take_if(|_| choices.view.is_some());
        rest.model.take_if(|_| source.model.is_some());
        rest.environment.take_if(|_| source.environment.is_some());
        rest
    }
}

/// The same for every path that leads to one scene.
pub fn file_name(source: &Source) -> String {
    let path = source.fragment.as_ref().unwrap_or(&source.manifest);
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
    // Fowler, Noll and Vo's FNV-1a. The standard hasher may change with the compiler.
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("unsaved-{hash:016x}.json")
}
