//! A scene's storage buffers.

use vkmarble_glsl::Place;

use super::passes::{Dispatch, Repeat};

/// An array that a compute shader fills, and any shader may read.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// Elements in the array.
    pub count: u32,
    /// The bytes of the block before the array.
    pub header_bytes: u32,
    /// Bytes from one element to the next.
    pub stride: u32,
    pub dispatch: Dispatch,
    pub repeat: Repeat,
    pub place: Place,
}

impl Buffer {
    /// Of the whole block.
    pub fn byte_len(&self) -> usize {
        let array = (self.count as usize).saturating_mul(self.stride as usize);
        array.saturating_add(self.header_bytes as usize)
    }
}
