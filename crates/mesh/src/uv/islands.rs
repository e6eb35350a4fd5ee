//! Pieces of a surface, laid flat.

use anyhow::Result;
use glam::{UVec2, Vec2, uvec2};
use uvunwrap::{Density, MeshInput, Options, OutputVertex, Packing};

use crate::mesh::Mesh;

/// About the side of the grid on which islands are packed.
pub const GRID: f32 = 1024.0;

/// The most cells along the longer side of a silhouette.
const MOST_CELLS: usize = 128;

/// Counter-clockwise triangles in a plane, at the scale of the model.
pub struct Islands {
    pub places: Vec<Vec2>,
    /// Three indices of places for each triangle.
    pub corners: Vec<u32>,
    /// The island of each place. A triangle with no area may be in none.
    pub owners: Vec<Option<u32>>,
    /// The lowest and the highest corner of each island.
    pub boxes: Vec<(Vec2, Vec2)>,
}

impl Islands {
    /// The library cuts a surface where it must, and flattens each piece with little stretch.
    pub fn cut(mesh: &Mesh) -> Result<Self> {
        // It would also cut wherever vertices are split, as at the old UVs' seams.
        let (point_of, mut points) = (mesh.point_numbers(), Vec::new());
        for (vertex, &point) in mesh.vertices.iter().zip(&point_of) {
            if point as usize == points.len() {
                points.push(vertex.position.to_array());
            }
        }
        let corners = mesh.triangles.as_flattened().iter();
        let corners: Vec<u32> = corners.map(|&vertex| point_of[vertex as usize]).collect();
        let size = mesh.size().max(mesh.total_area().sqrt() as f32).max(1e-30);

        // It cannot do so without packing them, which is done roughly here and then again.
        let options = Options {
            density: Density::Fixed {
                texels_per_unit: GRID / size,
                page_size: None,
            },
            padding: 1,
            packing: Packing::Fast,
            ..Options::default()
        };
        let mut atlas = uvunwrap::generate(&[MeshInput::new(&points, &corners)], &options)?;
        let page = atlas.meshes.remove(0);
        let scale = uvec2(atlas.width, atlas.height).as_vec2() / atlas.texels_per_unit;
        let place = |vertex: &OutputVertex| Vec2::from(vertex.uv) * scale;
        let mut boxes = vec![EMPTY_BOX; atlas.chart_count as usize];
        for vertex in &page.vertices {
            if let Some(island) = vertex.chart {
                boxes[island as usize] = widened(boxes[island as usize], place(vertex));
            }
        }
        Ok(Self {
            places: page.vertices.iter().map(place).collect(),
            corners: page.indices,
            owners: page.vertices.iter().map(|vertex| vertex.chart).collect(),
            boxes,
        })
    }

    /// The cells of a grid that some joined triangles touch. It is far quicker to pack than they are.
    pub fn silhouette(triangles: impl ExactSizeIterator<Item = [Vec2; 3]> + Clone) -> Self {
        let (low, high) = triangles.clone().flatten().fold(EMPTY_BOX, widened);
        let most = (triangles.len().isqrt()).clamp(MOST_CELLS / 16, MOST_CELLS);
        let counts = ((high - low) / (high - low).max_element() * most as f32).ceil();
        let (counts, step) = (counts.as_uvec2(), (high - low) / counts);
        let number = |at: UVec2| at.y * (counts.x + 1) + at.x;
        let cells = |from: UVec2, to: UVec2| {
            (from.y..=to.y).flat_map(move |y| (from.x..=to.x).map(move |x| uvec2(x, y)))
        };

        let mut is_touched = vec![false; number(counts) as usize];
        for corners in triangles {
            let (first, last) = corners.into_iter().fold(EMPTY_BOX, widened);
            let cell = |place: Vec2| ((place - low) / step).as_uvec2().min(counts - 1);
            cells(cell(first), cell(last)).for_each(|at| is_touched[number(at) as usize] = true);
        }
        let touched = cells(UVec2::ZERO, counts - 1).filter(|&at| is_touched[number(at) as usize]);
        let square = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(UVec2::from);
        Self {
            places: (cells(UVec2::ZERO, counts).map(|at| low + at.as_vec2() * step)).collect(),
            corners: (touched.flat_map(|at| square.map(|corner| number(at + corner)))).collect(),
            owners: vec![Some(0); number(counts) as usize + 1],
            boxes: vec![(low, high)],
        }
    }
}

const EMPTY_BOX: (Vec2, Vec2) = (Vec2::MAX, Vec2::MIN);

fn widened((low, high): (Vec2, Vec2), place: Vec2) -> (Vec2, Vec2) {
    (low.min(place), high.max(place))
}
