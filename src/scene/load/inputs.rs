//! The keys of an image that is an input: `audio`, `video` and `keyboard`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use vkmarble_glsl::Place;

use crate::scene::assets::Assets;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::files::SceneFiles;
use crate::scene::inputs::{Audio, Input, Sound, Totals, Video, VideoKeys};
use crate::scene::manifest::{AudioEntry, Document, ImageEntry, Spectrum};
use crate::scene::source::Source;

/// The files that have been decoded.
pub struct Media {
    sounds: Assets<PathBuf, Sound>,
    /// By the hash of a sound.
    totals: Vec<(u64, Arc<Totals>)>,
    videos: Assets<(PathBuf, VideoKeys), Video>,
}

impl Media {
    pub fn new() -> Self {
        Self {
            sounds: Assets::new(),
            totals: Vec::new(),
            videos: Assets::new(),
        }
    }

    pub fn forget_unused(&mut self) {
        self.sounds.forget_unused();
        self.totals.retain(|(_, it)| Arc::strong_count(it) > 1);
        self.videos.forget_unused();
    }

    /// The input that `entry` names, if any.
    pub fn input(
        &mut self,
        entry: &ImageEntry,
        keys: VideoKeys,
        source: &Source,
        files: &SceneFiles,
        document: &Document,
    ) -> Loaded<Option<Input>> {
        if let Some(audio) = &entry.audio {
            let place = document.place(audio);
            let own = match audio.get_ref() {
                AudioEntry::File(path) => Some(source.base().join(path)),
                AudioEntry::Switch(true) => None,
                AudioEntry::Switch(false) => {
                    return refuse(&place, "write `audio = true` for silence");
                }
            };
            // Set aside for now, its own file is still the scene's.
            own.iter().for_each(|path| files.announce(path));
            let path = source.audio.as_ref().or(own.as_ref());
            let spectrum = entry.spectrum.as_ref().map(|it| *it.get_ref());
            let audio = self.audio(path.map(PathBuf::as_path), spectrum, files, &place)?;
            return Ok(Some(Input::Audio(audio)));
        }
        if let Some(written) = &entry.video {
            let path = source.base().join(written.get_ref());
            let video = self.videos.get((path.clone(), keys), files, |read| {
                // That makes it known to the cache, and refuses a pipe or a device.
                read(&path)?;
                Video::open(&path, keys)
            });
            let video =
                video.or_else(|error| unreadable(&path, &error, &document.place(written)))?;
            return Ok(Some(Input::Video(video)));
        }
        match &entry.keyboard {
            Some(key) if !key.get_ref() => {
                refuse(&document.place(key), "`keyboard` can only be true")
            }
            key => Ok(key.as_ref().map(|_| Input::Keyboard)),
        }
    }

    fn audio(
        &mut self,
        path: Option<&Path>,
        spectrum: Option<Spectrum>,
        files: &SceneFiles,
        place: &Place,
    ) -> Loaded<Audio> {
        let mut audio = Audio {
            sound: None,
            spectrum,
            totals: None,
        };
        let Some(path) = path else {
            return Ok(audio);
        };
        let sound = (self.sounds).get(path.to_owned(), files, |read| Sound::decode(read(path)?));
        let sound = sound.or_else(|error| unreadable(path, &error, place))?;
        if spectrum == Some(Spectrum::Integrated) {
            let known = self.totals.iter().position(|(hash, _)| *hash == sound.hash);
            let index = known.unwrap_or_else(|| {
                self.totals.push((sound.hash, Arc::new(Totals::of(&sound))));
                self.totals.len() - 1
            });
            audio.totals = Some(self.totals[index].1.clone());
        }
        audio.sound = Some(sound);
        Ok(audio)
    }
}

fn unreadable<T>(path: &Path, error: &anyhow::Error, place: &Place) -> Loaded<T> {
    refuse(place, format!("cannot read {}: {error:#}", path.display()))
}
