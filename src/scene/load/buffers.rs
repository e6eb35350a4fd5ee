//! Reading the `[buffer.NAME]` tables.

use indexmap::IndexMap;

use super::reading::Reading;
use super::runs;
use crate::scene::Buffer;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{BufferEntry, Named};
use crate::scene::spanned::Spanned;

const MAX_BUFFERS: usize = 64;
const MAX_BUFFER_BYTES: usize = 2 << 30;

pub fn load(
    entries: &Named<BufferEntry>,
    reading: &mut Reading,
) -> Loaded<IndexMap<String, Buffer>> {
    (reading.document).check_count("buffers", entries.values(), MAX_BUFFERS)?;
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
