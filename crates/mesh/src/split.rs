//! New vertices for a mesh, each a copy of an old one.

use bytemuck::Pod;
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::mesh::Mesh;

const UNSET: u32 = u32::MAX;

/// The same triangles in the same order, over new vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Split {
    /// For each new vertex, the old one that it is a copy of.
    pub sources: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
}

impl Split {
    /// Gives a vertex a copy for each value that its corners have, and returns the value of each
    /// new vertex. The old vertices keep their numbers, and one that no triangle uses gets zeros.
    pub(crate) fn by_corner<T: Pod + PartialEq>(
        mut triangles: Vec<[u32; 3]>,
        vertex_count: usize,
        values_of: impl Fn(usize) -> [T; 3],
    ) -> (Self, Vec<T>) {
        let mut sources: Vec<u32> = (0..vertex_count as u32).collect();
        let mut values = vec![T::zeroed(); vertex_count];
        let mut is_met = vec![false; vertex_count];
        let mut copies: HashMap<(u32, SmallVec<[u8; 16]>), u32> = HashMap::default();
        for (index, triangle) in triangles.iter_mut().enumerate() {
            for (vertex, value) in triangle.iter_mut().zip(values_of(index)) {
                let old = *vertex as usize;
                if !std::mem::replace(&mut is_met[old], true) {
                    values[old] = value;
                } else if values[old] != value {
                    let key = (*vertex, bytemuck::bytes_of(&value).into());
                    *vertex = *copies.entry(key).or_insert_with(|| {
                        sources.push(old as u32);
                        values.push(value);
                        values.len() as u32 - 1
                    });
                }
            }
        }
        (Self { sources, triangles }, values)
    }

    /// The items of the new vertices, from those of the old. An empty list stays empty.
    pub fn gather<T: Copy>(&self, items: &[T]) -> Vec<T> {
        let sources = if items.is_empty() {
            &[]
        } else {
            &*self.sources
        };
        sources.iter().map(|&old| items[old as usize]).collect()
    }
}

/// Picks out the vertices of some triangles. Each pick costs only as much as it picks.
pub struct Picker {
    numbers: Vec<u32>,
}

impl Picker {
    pub fn new(vertex_count: usize) -> Self {
        let numbers = vec![UNSET; vertex_count];
        Self { numbers }
    }

    /// The vertices come in the order of first use.
    pub fn pick(&mut self, mut triangles: Vec<[u32; 3]>) -> Split {
        let mut sources = Vec::new();
        for vertex in triangles.as_flattened_mut() {
            let number = &mut self.numbers[*vertex as usize];
            if *number == UNSET {
                *number = sources.len() as u32;
                sources.push(*vertex);
            }
            *vertex = *number;
        }
        for &source in &sources {
            self.numbers[source as usize] = UNSET;
        }
        Split { sources, triangles }
    }
}

impl Mesh {
    /// The mesh over the vertices of `split`, with all their attributes, and its parts.
    pub fn split(&self, split: &Split) -> Mesh {
        Mesh {
            triangles: split.triangles.clone(),
            parts: self.parts.clone(),
            ..self.vertices_of(split)
        }
    }

    /// A mesh of these triangles alone, without parts.
    pub(crate) fn pick(&self, picker: &mut Picker, triangles: Vec<[u32; 3]>) -> Mesh {
        let split = picker.pick(triangles);
        let vertices = self.vertices_of(&split);
        Mesh {
            triangles: split.triangles,
            ..vertices
        }
    }

    /// Splits vertices, in place, where their corners differ. Returns the value of each vertex.
    pub(crate) fn cut_seams<T: Pod + PartialEq>(
        &mut self,
        values_of: impl Fn(usize) -> [T; 3],
    ) -> Vec<T> {
        let (triangles, count) = (std::mem::take(&mut self.triangles), self.vertices.len());
        let (mut split, values) = Split::by_corner(triangles, count, values_of);
        split.sources.drain(..count);
        self.append(self.vertices_of(&split));
        self.triangles = split.triangles;
        values
    }

    fn vertices_of(&self, split: &Split) -> Mesh {
        Mesh {
            vertices: split.gather(&self.vertices),
            uvs: split.gather(&self.uvs),
            colors: split.gather(&self.colors),
            ..Mesh::default()
        }
    }
}
