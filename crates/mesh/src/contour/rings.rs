//! A closed surface as the ring of neighbours around each vertex, which is easy to edit.

use rayon::prelude::*;
use smallvec::SmallVec;

/// A vertex's neighbours, anticlockwise seen from outside. A vertex that is gone has none.
#[derive(Clone, Default)]
pub struct Ring(SmallVec<[u32; 10]>);

impl Ring {
    /// Orders the far sides of the triangles around a vertex.
    fn of_sides(sides: &[[u32; 2]]) -> Self {
        let mut ring = SmallVec::with_capacity(sides.len());
        let mut at = sides.first().map_or(0, |side| side[0]);
        for _ in sides {
            ring.push(at);
            // Looking at all of them is quicker than guessing wrong where to stop.
            at = (sides.iter()).fold(0, |next, &[from, to]| if from == at { to } else { next });
        }
        Self(ring)
    }

    pub fn neighbours(&self) -> &[u32] {
        &self.0
    }

    /// The far side of each triangle around the vertex.
    fn sides(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut from = self.0.last().copied().unwrap_or_default();
        (self.0.iter()).map(move |&to| [std::mem::replace(&mut from, to), to])
    }

    /// Writes the other neighbours into `rim`, going round from `first`. Gives `None` if that is
    /// not one of them.
    #[inline(always)]
    pub fn after<'a>(&self, first: u32, rim: &'a mut Vec<u32>) -> Option<&'a [u32]> {
        let start = self.0.iter().position(|&n| n == first)?;
        rim.clear();
        let (ring, count) = (&self.0[..], self.0.len());
        let wrapped = |index: usize| if index < count { index } else { index - count };
        rim.extend((start + 1..start + count).map(|index| ring[wrapped(index)]));
        Some(rim)
    }

    pub fn replace(&mut self, old: u32, new: u32) {
        for neighbour in &mut self.0 {
            *neighbour = if *neighbour == old { new } else { *neighbour };
        }
    }

    pub fn remove(&mut self, old: u32) {
        let (ring, mut kept) = (&mut self.0[..], 0);
        for index in 0..ring.len() {
            ring[kept] = ring[index];
            kept += usize::from(ring[kept] != old);
        }
        self.0.truncate(kept);
    }
}

impl From<&[u32]> for Ring {
    fn from(neighbours: &[u32]) -> Self {
        Self(SmallVec::from_slice(neighbours))
    }
}

/// The ring of each of a closed mesh's vertices.
pub fn of_triangles(triangles: &[[u32; 3]], vertices: usize) -> Vec<Ring> {
    // A counting sort of the triangles' sides by the vertex opposite.
    let mut starts = vec![0_u32; vertices + 1];
    for &vertex in triangles.as_flattened() {
        starts[vertex as usize] += 1;
    }
    let mut total = 0;
    for start in &mut starts {
        total += *start;
        *start = total;
    }
    let mut sides = vec![[0; 2]; total as usize];
    for &[a, b, c] in triangles {
        for (vertex, side) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            starts[vertex as usize] -= 1;
            sides[starts[vertex as usize] as usize] = side;
        }
    }
    let ring = |range: &[u32]| Ring::of_sides(&sides[range[0] as usize..range[1] as usize]);
    starts.par_windows(2).map(ring).collect()
}

pub fn triangles(rings: &[Ring]) -> impl Iterator<Item = [u32; 3]> {
    (0..).zip(rings).flat_map(|(a, ring)| {
        // Each triangle is in three rings. Its lowest corner gives it.
        let sides = ring.sides().filter(move |&[b, c]| a < b.min(c));
        sides.map(move |[b, c]| [a, b, c])
    })
}
