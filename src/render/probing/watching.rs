//! One value of a shader, over all the pixels of its pass.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indexmap::IndexSet;
use vkmarble_glsl::probe::{Watch, Watcher};
use vkmarble_glsl::{Diagnostics, Shader};

use super::capture::{Capture, Run};
use super::debugger::{Debugger, Kind, Placing, Replay, pieces};
use super::map::Map;
use crate::scene::{WrongChoice, unknown};

pub struct Watched {
    pub name: String,
    /// From 1 to 4.
    pub channels: usize,
    /// The image that the pass fills, unless it makes the picture.
    pub image: Option<String>,
    /// `None` where the line did not run.
    pub values: Map<Option<[f32; 4]>>,
}

impl Capture {
    /// The file of a shader that the user means by `name`, which may be only the end of its path.
    pub fn find_file(&self, name: &Path) -> Result<PathBuf, WrongChoice> {
        let shaders = self.runs.iter().flat_map(|run| run.pass.shaders());
        let paths: IndexSet<&PathBuf> = shaders
            .flat_map(|it| it.files())
            .map(|it| &it.path)
            .collect();
        let (real, tab) = (name.canonicalize().ok(), format!("#{}", name.display()));
        let is_it = |path: &Path| real.is_some() && path.canonicalize().ok() == real;
        let ends_so = |path: &Path| path.ends_with(name) || path.to_string_lossy().ends_with(&tab);
        let exact = paths.iter().find(|path| **path == name || is_it(path));
        let near = Vec::from_iter(paths.iter().filter(|path| ends_so(path)));
        match (exact, &near[..]) {
            (Some(&path), _) | (None, &[&path]) => Ok(path.clone()),
            (None, []) => {
                let names = paths.iter().filter_map(|path| path.file_name());
                let names = names.map(|name| name.to_string_lossy());
                let name = name.to_string_lossy();
                Err(WrongChoice(unknown(
                    "file of this view's shaders",
                    &name,
                    names,
                )))
            }
            (None, [first, second, ..]) => Err(WrongChoice(format!(
                "`{}` may be {} or {}: give more of its path",
                name.display(),
                first.display(),
                second.display()
            ))),
        }
    }
}

impl Debugger {
    /// From the last pass in which the line runs. Each pixel has the value's `number`th assignment,
    /// counted from 1, or else its last. 0 means the last.
    pub fn watch(&mut self, capture: &Capture, watch: &Watch, number: u32) -> Result<Watched> {
        let mut idle = None;
        for run in capture.runs.iter().rev() {
            match self.watch_run(capture, run, watch, number)? {
                Some(it) if it.values.cells.iter().any(Option::is_some) => return Ok(it),
                watched => idle = idle.or(watched),
            }
        }
        if let Some(watched) = idle {
            return Ok(watched);
        }
        let subjects = capture.runs.iter().rev().flat_map(Run::subjects);
        match subjects
            .map(|it| it.shader())
            .find(|it| includes(it, watch))
        {
            Some(shader) => Err(Diagnostics::from(Watcher::refusal(shader, watch)).into()),
            None => bail!(
                "only a vertex shader has {}, so its values belong to no pixel: pass one on to the fragment shader",
                watch.file.display()
            ),
        }
    }

    fn watch_run(
        &mut self,
        capture: &Capture,
        run: &Run,
        watch: &Watch,
        number: u32,
    ) -> Result<Option<Watched>> {
        let mut watched = None;
        // Of a volume, the slice through the middle.
        let mut slice = run.whole();
        (slice.min[2], slice.size[2]) = (run.grid[2] / 2, 1);
        for subject in run.subjects().filter(|it| includes(it.shader(), watch)) {
            let kind = Kind::Watch(watch.clone());
            let probe = self.probe(subject, kind, |shader| Watcher::new(shader, watch))?;
            let Some(watcher) = &*probe else { continue };
            let is_canvas = capture
                .find(&Default::default())
                .is_ok_and(|it| std::ptr::eq(it.run, run));
            let Watched { values, .. } = watched.get_or_insert_with(|| Watched {
                name: watcher.name.clone(),
                channels: watcher.channels,
                image: run.image().filter(|_| !is_canvas).map(str::to_owned),
                values: Map::new([run.grid[0], run.grid[1]]),
            });
            for piece in pieces(slice) {
                let mut replay = Replay::new(subject, watcher, Placing::Overlaid, piece);
                replay.aim.choice = number;
                let findings = self.replay(capture, replay)?;
                for (point, value) in piece.points().zip(Watcher::values(findings.cells())) {
                    let cell = values.at_mut(run.upright(point));
                    *cell = value.or(*cell);
                }
            }
        }
        Ok(watched)
    }
}

fn includes(shader: &Shader, watch: &Watch) -> bool {
    shader.files().any(|file| file.path == watch.file)
}
