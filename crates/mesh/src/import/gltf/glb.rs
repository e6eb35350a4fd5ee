//! A GLB's container. The library's reader would copy its data, and forgive none of the slips that
//! exporters make: bytes after the end, and chunks without padding.

use anyhow::{Context, Result, ensure};

/// The magic word, the version and the length of the file.
const HEADER_BYTES: usize = 12;

/// A chunk's length and its type.
const CHUNK_HEADER_BYTES: usize = 8;

pub const OLD_VERSION: &str = "it is glTF 1.0, which is not read: convert it to glTF 2.0";

const CUT_SHORT: &str = "the file is cut short";

/// The JSON, and the binary chunk if there is one.
pub fn split(mut bytes: Vec<u8>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let (version, length) = (word(&bytes, 4)?, word(&bytes, 8)?);
    ensure!(version != 1, OLD_VERSION);
    ensure!(
        version == 2,
        "it is a GLB of version {version}, and only 2 is read"
    );
    ensure!(
        length <= bytes.len(),
        "{CUT_SHORT}: its header counts {length} bytes, and it holds {}",
        bytes.len()
    );
    let (mut start, mut json, mut binary) = (HEADER_BYTES, None, None);
    while start < length {
        let first = start + CHUNK_HEADER_BYTES;
        let end = first.saturating_add(word(&bytes, start)?);
        ensure!(end <= length, "a chunk is longer than the file");
        match &bytes[start + 4..first] {
            b"JSON" => _ = json.get_or_insert(first..end),
            b"BIN\0" => _ = binary.get_or_insert(first..end),
            _ => {}
        }
        start = end;
    }
    let json = bytes[json.context("it has no JSON chunk")?].to_vec();
    let binary = binary.map(|range| {
        bytes.truncate(range.end);
        bytes.drain(..range.start);
        bytes
    });
    Ok((json, binary))
}

fn word(bytes: &[u8], start: usize) -> Result<usize> {
    let word = bytes.get(start..).and_then(<[u8]>::first_chunk);
    Ok(u32::from_le_bytes(*word.context(CUT_SHORT)?) as usize)
}
