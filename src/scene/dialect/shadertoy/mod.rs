//! Shadertoy. Both kinds of file are read into a [`toy::Toy`], which becomes the scene.

mod catalog;
mod export;
mod passes;
mod pasted;
mod toy;

use super::Dialect;

pub const EXPORT: Dialect = Dialect {
    name: "a Shadertoy export",
    recognizes: export::recognizes,
    translate: |original, translation| {
        passes::write(export::read(original, translation)?, original, translation)
    },
};

pub const PASTED: Dialect = Dialect {
    name: "a Shadertoy shader",
    recognizes: pasted::recognizes,
    translate: |original, translation| {
        passes::write(pasted::read(original, translation)?, original, translation)
    },
};
