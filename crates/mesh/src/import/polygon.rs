//! Cutting a face into triangles that cover it exactly, also where it is concave.

use anyhow::{Result, ensure};
use earcut::Earcut;
use glam::DVec3;

/// Ear clipping is slower than linear on a tangled outline.
const MAX_CORNERS: usize = 10_000;

/// The triangles of a strip of `count` corners, all wound like the first.
pub fn strip(count: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..count).map(|last| [last - 2 + last % 2, last - 1 - last % 2, last])
}

/// Keeps its buffers from face to face.
#[derive(Default)]
pub struct Triangulator {
    outline: Vec<DVec3>,
    earcut: Earcut<f64>,
    indices: Vec<usize>,
}

impl Triangulator {
    /// Returns the number of triangles, which are wound as the outline is.
    pub fn cut(&mut self, outline: impl ExactSizeIterator<Item = DVec3>) -> Result<usize> {
        ensure!(
            outline.len() <= MAX_CORNERS,
            "a face has {} corners, and the limit is {MAX_CORNERS}: export it as triangles",
            outline.len()
        );
        self.outline.clear();
        self.outline.extend(outline);
        self.indices.clear();
        match self.outline[..] {
            [] | [_] | [_, _] => {}
            [a, b, c, d] => {
                // A diagonal is inside if the triangles on its two sides face the same way.
                let is_inside = (b - a).cross(c - a).dot((c - a).cross(d - a)) > 0.0;
                self.indices.extend(match is_inside {
                    true => [0, 1, 2, 0, 2, 3],
                    false => [1, 2, 3, 1, 3, 0],
                });
            }
            _ => {
                self.clip_ears();
                self.restore_skipped_corners();
            }
        }
        Ok(self.indices.len() / 3)
    }

    /// Three places in the outline that was cut last.
    pub fn triangle(&self, index: usize) -> [usize; 3] {
        self.indices.as_chunks().0[index]
    }

    fn clip_ears(&mut self) {
        let outline = &self.outline;
        let area = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
        let normal: DVec3 = (2..outline.len()).map(|c| area([0, c - 1, c])).sum();
        if !normal.is_finite() {
            return;
        }
        // Dropping an axis, unlike turning, keeps corners that are in line exactly so.
        let axis = normal.abs().max_position();
        let flat = outline.iter().map(|&corner| {
            let offset = corner - outline[0];
            [offset[(axis + 1) % 3], offset[(axis + 2) % 3]]
        });
        self.earcut.earcut(flat, &[], &mut self.indices);

        let (triangles, _) = self.indices.as_chunks_mut();
        let covered: DVec3 = triangles.iter().copied().map(area).sum();
        if covered.dot(normal) < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
    }

    /// Ear clipping may skip a corner on a straight side, but the next face has an edge that ends
    /// there. A triangle of no area keeps the two faces joined.
    fn restore_skipped_corners(&mut self) {
        let count = self.outline.len();
        let mut is_used = vec![false; count];
        for &corner in &self.indices {
            is_used[corner] = true;
        }
        if self.indices.is_empty() {
            is_used[..2].fill(true);
        }
        let mut last_used = is_used.iter().rposition(|&is_used| is_used).unwrap_or(0);
        for (corner, is_used) in is_used.into_iter().enumerate() {
            if is_used {
                last_used = corner;
            } else {
                self.indices
                    .extend([last_used, corner, (corner + 1) % count]);
            }
        }
    }
}
