//! What the library and its child process say to each other. Both compile this file.

use std::io::{self, Read, Write};

/// The child's resident memory. A large real shader takes a twentieth of it.
pub const MEMORY_BYTES: usize = 1 << 30;
/// The child's exit status when it passes that, or when its reply would be too long.
pub const OUT_OF_MEMORY: i32 = 3;
/// Of either part of a message. It spares the memory of the process that reads the SPIR-V.
pub const PART_BYTES: usize = 32 << 20;

/// What shaderc's log calls the text. Real paths never reach it.
pub const UNIT_NAME: &std::ffi::CStr = c"unit";

/// | request | its words | its text | the reply's words | the reply's text |
/// |---|---|---|---|---|
/// | compile | a `shaderc_shader_kind` | GLSL | SPIR-V, or none | the log |
/// | validate | SPIR-V | none | none, or the number of the instruction at fault | the fault |
#[derive(Default)]
pub struct Message {
    pub words: Vec<u32>,
    pub text: String,
}

impl Message {
    pub fn write(&self, to: &mut impl Write) -> io::Result<()> {
        let lengths = [4 * self.words.len() as u32, self.text.len() as u32];
        let words = lengths.iter().chain(&self.words);
        let mut bytes: Vec<u8> = words.flat_map(|word| word.to_ne_bytes()).collect();
        bytes.extend(self.text.as_bytes());
        to.write_all(&bytes)?;
        to.flush()
    }

    pub fn read(from: &mut impl Read) -> io::Result<Self> {
        let lengths = words_of(&take(from, 8)?);
        Ok(Self {
            words: words_of(&take(from, lengths[0] as usize)?),
            text: String::from_utf8_lossy(&take(from, lengths[1] as usize)?).into_owned(),
        })
    }
}

fn take(from: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    if length > PART_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    from.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub fn words_of(bytes: &[u8]) -> Vec<u32> {
    let words = bytes.as_chunks().0.iter();
    words.map(|&word| u32::from_ne_bytes(word)).collect()
}
