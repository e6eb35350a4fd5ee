//! A scene's storage buffers.

use indexmap::IndexMap;
use toml::Spanned;
use vkmarble_glsl::Place;

use super::errors::{Loaded, refuse};
use super::loader::Reading;
use super::manifest::{BufferEntry, Named};
use super::passes::{Dispatch, Repeat};
use super::runs;

const MAX_BUFFERS: usize = 64;
const MAX_BUFFER_BYTES: usize = 2 << 30;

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

pub fn load(
    entries: &Named<BufferEntry>,
    reading: &mut Reading,
) -> Loaded<IndexMap<String, Buffer>> {
    if let Some((_, entry)) = entries.get_index(MAX_BUFFERS) {
        return refuse(
            &reading.document.place(entry),
            format!("a scene may have at most {MAX_BUFFERS} buffers"),
        );
    }
    let load = |(name, entry): (&String, _)| Ok((name.clone(), load_one(name, entry, reading)?));
    entries.iter().map(load).collect()
}

fn load_one(name: &str, spanned: &Spanned<BufferEntry>, reading: &mut Reading) -> Loaded<Buffer> {
    let (entry, document) = (spanned.get_ref(), reading.document);
    let count = runs::within("count", &entry.count, 1..=u32::MAX, document)?;
    let mut dispatch = runs::dispatch(
        name,
        &entry.compute,
        &entry.invocations,
        &entry.clear,
        reading,
    )?;
    dispatch.invocations.get_or_insert([count, 1, 1]);
    let interface = &dispatch.shader.interface;
    let block = interface.buffers.iter().find(|block| block.name == name);
    let Some(block) = block.filter(|_| interface.storage_images.is_empty()) else {
        return refuse(
            &document.place(&entry.compute),
            format!(
                "{} must declare the buffer that it fills, as in `layout(binding = 1, std430) buffer {name} {{ vec4 items[]; }};`",
                dispatch.shader.path.display()
            ),
        );
    };
    let buffer = Buffer {
        count,
        header_bytes: block.header_bytes,
        stride: block.stride,
        repeat: runs::repeat(&entry.steps, &entry.iterations, document)?,
        dispatch,
        place: document.place(spanned),
    };
    if buffer.byte_len() > MAX_BUFFER_BYTES {
        return refuse(
            &document.place(&entry.count),
            format!(
                "`{name}` would take {} MiB, and a buffer may take at most {} MiB",
                buffer.byte_len() >> 20,
                MAX_BUFFER_BYTES >> 20
            ),
        );
    }
    Ok(buffer)
}
