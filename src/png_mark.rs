//! The text chunk by which a PNG of ours says what its values mean.
//!
//! A gamma chunk could say so too, but some engines would apply that to the data.

use png::text_metadata::TEXtChunk;

use crate::texels::Content;

const KEYWORD: &str = "vkmarble";

pub fn chunk(content: Content) -> TEXtChunk {
    let text = match content {
        Content::Color => "color",
        Content::Data => "data",
    };
    TEXtChunk::new(KEYWORD, text)
}

pub fn read(info: &png::Info) -> Option<Content> {
    [Content::Color, Content::Data]
        .into_iter()
        .find(|content| info.uncompressed_latin1_text.contains(&chunk(*content)))
}
