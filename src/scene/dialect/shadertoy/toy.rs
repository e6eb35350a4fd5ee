//! A Shadertoy shader, as the site holds it.

use std::path::PathBuf;

use vkmarble_glsl::Lexeme;

use crate::scene::dialect::media::{Kind, Look};

pub const CHANNELS: usize = 4;

#[derive(Default)]
pub struct Toy {
    /// In the order that they run in. The last is the Image tab.
    pub tabs: Vec<Tab>,
    pub common: Option<Code>,
}

pub struct Tab {
    /// What its pass is called.
    pub name: String,
    pub role: Role,
    pub code: Code,
    pub channels: [Option<Channel>; CHANNELS],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Buffer,
    Cube,
    Image,
}

pub struct Code {
    /// As an `#include` names it.
    pub file: String,
    pub lexemes: Vec<Lexeme>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Channel {
    pub feed: Feed,
    pub look: Look,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Feed {
    /// By its place in the list.
    Tab(usize),
    Keyboard,
    File(PathBuf, Kind),
    /// A file that is not there, by its name.
    Missing(String, Kind),
    /// A camera, a microphone or a stream, in words.
    Live(&'static str, Kind),
    /// A tab that the shader does not have. It holds zeros.
    Empty(Kind),
}
