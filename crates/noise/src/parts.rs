//! Cuts a range into parts of about the same length.

use std::ops::Range;

/// The step that cuts `len` into the fewest equal parts of at most `limit`.
pub fn even_step(len: usize, limit: usize) -> usize {
    len.div_ceil(len.div_ceil(limit))
}

pub fn even_parts(range: Range<usize>, limit: usize) -> impl Iterator<Item = Range<usize>> {
    let (end, step) = (range.end, even_step(range.len(), limit));
    range
        .step_by(step)
        .map(move |start| start..end.min(start + step))
}
