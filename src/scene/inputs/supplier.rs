//! What every input has in common: given a moment, it gives texels.

use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use anyhow::Result;

use super::analyser::{Analyser, Audio};
use super::projector::{Pace, Projector};
use super::sound::Sound;
use super::video::Video;
use crate::scene::assets::Asset;
use crate::scene::frame::Moment;
use crate::scene::keys::Keys;
use crate::texels::{Format, ImageDesc, TexelFormat};

const KEY_CODES: u32 = 256;

/// What an image shows of the world outside the scene.
#[derive(Clone, Debug)]
pub enum Input {
    Audio(Audio),
    Video(Arc<Asset<Video>>),
    Keyboard,
}

/// An input at work. What it keeps between moments only saves time.
pub struct Supplier(Kind);

enum Kind {
    Audio(Analyser),
    Video(Projector),
    Keyboard(Vec<u8>),
}

impl Input {
    /// What can be heard of it.
    pub fn sound(&self) -> Option<&Arc<Asset<Sound>>> {
        match self {
            Self::Audio(audio) => audio.sound.as_ref(),
            Self::Video(_) | Self::Keyboard => None,
        }
    }

    /// Of its image.
    pub fn desc(&self) -> ImageDesc {
        match self {
            Self::Audio(audio) => audio.desc(),
            Self::Video(video) => video.contents.desc,
            Self::Keyboard => ImageDesc::flat([KEY_CODES, 3], Format::Linear(TexelFormat::R8)),
        }
    }
}

impl Hash for Input {
    fn hash<H: Hasher>(&self, state: &mut H) {
        mem::discriminant(self).hash(state);
        match self {
            Self::Audio(audio) => audio.hash(state),
            Self::Video(video) => video.hash.hash(state),
            Self::Keyboard => {}
        }
    }
}

impl Supplier {
    /// It does no work until it is moved.
    pub fn new(input: &Input, pace: Pace) -> Self {
        Self(match input {
            Input::Audio(audio) => Kind::Audio(Analyser::new(audio)),
            Input::Video(video) => Kind::Video(Projector::new(video, pace)),
            Input::Keyboard => Kind::Keyboard(vec![0; input.desc().byte_len()]),
        })
    }

    /// Goes to `moment`, and says whether the texels may have changed.
    pub fn move_to(&mut self, moment: &Moment) -> Result<bool> {
        match &mut self.0 {
            Kind::Audio(analyser) => analyser.move_to(moment.time),
            Kind::Video(projector) => return projector.move_to(moment.time),
            Kind::Keyboard(texels) => draw_keys(&moment.keys, texels),
        }
        Ok(true)
    }

    /// As the input's [`ImageDesc`] has them.
    pub fn texels(&self) -> &[u8] {
        match &self.0 {
            Kind::Audio(analyser) => &analyser.texels,
            Kind::Video(projector) => projector.texels(),
            Kind::Keyboard(texels) => texels,
        }
    }

    /// Whether the texels are an earlier moment's, since the right ones were not ready.
    pub fn is_late(&self) -> bool {
        matches!(&self.0, Kind::Video(projector) if projector.is_late)
    }
}

fn draw_keys(keys: &Keys, texels: &mut [u8]) {
    let rows = texels.chunks_mut(KEY_CODES as usize);
    for (row, set) in rows.zip([keys.down, keys.pressed, keys.toggled]) {
        for code in 0..=u8::MAX {
            row[usize::from(code)] = u8::MAX * u8::from(set.contains(code));
        }
    }
}
