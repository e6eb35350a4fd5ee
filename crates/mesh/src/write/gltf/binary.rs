//! A GLB's container. Its data is planned first, and made only while it is written.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::json::{pruned, push};

/// The numbers by which glTF names types and uses of data.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

const HEADER_BYTES: u64 = 12;
const CHUNK_HEADER_BYTES: u64 = 8;

type Block<'a> = Box<dyn FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()> + 'a>;

#[derive(Default)]
pub struct Binary<'a> {
    blocks: Vec<Block<'a>>,
    length: u64,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl<'a> Binary<'a> {
    /// Returns the index of the buffer view.
    pub fn add_bytes(&mut self, bytes: &'a [u8]) -> usize {
        let padding = &[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()];
        let write: Block = Box::new(|file| file.write_all(bytes).and(file.write_all(padding)));
        self.add_view(bytes.len(), None, write)
    }

    /// Returns the index of the accessor.
    pub fn add_attribute<const N: usize>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = [f32; N]> + 'a,
        bounds: Option<[[f32; N]; 2]>,
    ) -> usize {
        let count = items.len();
        let write: Block = Box::new(move |file| {
            items.try_for_each(|item| file.write_all(item.map(f32::to_le_bytes).as_flattened()))
        });
        let view = self.add_view(count * size_of::<[f32; N]>(), Some(VERTEX_DATA), write);
        let accessor = json!({
            "bufferView": view, "count": count, "type": format!("VEC{N}"), "componentType": FLOAT,
            "min": bounds.map(|[low, _]| low.to_vec()), "max": bounds.map(|[_, high]| high.to_vec()),
        });
        push(&mut self.accessors, pruned(accessor))
    }

    /// Returns the index of the accessor.
    pub fn add_indices(&mut self, triangles: Vec<[u32; 3]>) -> usize {
        let (count, length) = (3 * triangles.len(), size_of_val(&*triangles));
        let write: Block = Box::new(move |file| {
            (triangles.iter())
                .try_for_each(|each| file.write_all(each.map(u32::to_le_bytes).as_flattened()))
        });
        let view = self.add_view(length, Some(INDEX_DATA), write);
        let accessor = json!({
            "bufferView": view, "count": count, "type": "SCALAR", "componentType": UNSIGNED_INT,
        });
        push(&mut self.accessors, accessor)
    }

    fn add_view(&mut self, length: usize, target: Option<u32>, write: Block<'a>) -> usize {
        let view = json!({
            "buffer": 0, "byteOffset": self.length, "byteLength": length, "target": target,
        });
        self.blocks.push(write);
        self.length += length.next_multiple_of(4) as u64;
        push(&mut self.views, pruned(view))
    }

    /// Moves its lists to the document.
    pub fn describe(&mut self, root: &mut Value) {
        root["accessors"] = std::mem::take(&mut self.accessors).into();
        root["bufferViews"] = std::mem::take(&mut self.views).into();
        if self.length > 0 {
            root["buffers"] = json!([{ "byteLength": self.length }]);
        }
    }

    pub fn write(self, file: &mut dyn Write, mut json: Vec<u8>) -> Result<()> {
        json.resize(json.len().next_multiple_of(4), b' ');
        let chunks = [json.len() as u64, self.length];
        let chunks = chunks.iter().filter(|&&length| length > 0);
        let total = HEADER_BYTES + chunks.map(|it| CHUNK_HEADER_BYTES + it).sum::<u64>();
        let total = u32::try_from(total).ok().with_context(|| {
            let size = total as f64 / f64::from(1 << 30);
            format!("it would take {size:.2} GiB, and a GLB holds less than 4 GiB")
        })?;

        let (mut file, word) = (BufWriter::new(file), u32::to_le_bytes);
        file.write_all([*b"glTF", word(2), word(total)].as_flattened())?;
        file.write_all([word(json.len() as u32), *b"JSON"].as_flattened())?;
        file.write_all(&json)?;
        if self.length > 0 {
            file.write_all([word(self.length as u32), *b"BIN\0"].as_flattened())?;
        }
        for write in self.blocks {
            write(&mut file)?;
        }
        Ok(file.flush()?)
    }
}
