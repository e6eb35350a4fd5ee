//! Forgiving the slips that exporters make in a GLB's container, which the parser does not.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

/// The magic word, the version and the length of the file.
const HEADER_BYTES: usize = 12;

/// A chunk's length and its type.
const CHUNK_HEADER_BYTES: usize = 8;

pub const OLD_VERSION: &str = "it is glTF 1.0, which is not read: convert it to glTF 2.0";

const CUT_SHORT: &str = "the file is cut short";

/// The file without bytes after its end, and with each chunk padded to a multiple of four bytes.
pub fn tidy(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
    ensure!(version != 1, OLD_VERSION);
    ensure!(
        version == 2,
        "it is a GLB of version {version}, and only 2 is read"
    );
    let bytes = bytes.get(..length.max(HEADER_BYTES)).with_context(|| {
        format!(
            "{CUT_SHORT}: its header counts {length} bytes, and it holds {}",
            bytes.len()
        )
    })?;

    let (mut rest, mut chunks) = (&bytes[HEADER_BYTES..], Vec::new());
    while !rest.is_empty() {
        let end = word(rest, 0)?.saturating_add(CHUNK_HEADER_BYTES);
        let (chunk, after) = rest
            .split_at_checked(end)
            .context("a chunk is longer than the file")?;
        chunks.push(chunk);
        rest = after;
    }
    if chunks.iter().all(|chunk| chunk.len() % 4 == 0) {
        return Ok(bytes.into());
    }

    let mut padded = bytes[..HEADER_BYTES].to_vec();
    for chunk in chunks {
        let length = (chunk.len() - CHUNK_HEADER_BYTES).next_multiple_of(4);
        padded.extend(u32::try_from(length)?.to_le_bytes());
        padded.extend(&chunk[4..]);
        let filler = if chunk[4..].starts_with(b"JSON") {
            b' '
        } else {
            0
        };
        padded.resize(padded.len().next_multiple_of(4), filler);
    }
    let length = u32::try_from(padded.len())?;
    padded[8..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    Ok(padded.into())
}

fn word(bytes: &[u8], start: usize) -> Result<usize> {
    let word = bytes.get(start..).and_then(<[u8]>::first_chunk);
    Ok(u32::from_le_bytes(*word.context(CUT_SHORT)?) as usize)
}
