//! New UVs for a mesh. `uvunwrap` cuts it into flat islands, and then packs them into a square.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, vec2};
use uvunwrap::{Atlas, Density, MeshInput, Options, OutputVertex, Packing};

use crate::mesh::{Mesh, bounds};
use crate::split::Split;

/// Texels between islands. At the fourth mip level, filtering reaches 24 from each.
const GAP: f32 = 48.0;

/// The gap is narrowed if the islands would otherwise cover less of the square than about this.
const LEAST_COVER: f32 = 0.2;

/// The share of the square that the packer fills with islands and their gaps.
const FILL: f32 = 0.8;

/// About the side of the grid on which islands are packed.
const GRID: f32 = 1024.0;

/// More islands than this are packed in rows, since nesting them is slow.
const MOST_NESTED: usize = 300;

impl Mesh {
    /// UVs that do not overlap, for each vertex of the split, to suit maps of `size` texels a side.
    pub fn unwrap(&self, size: u32) -> Result<(Split, Vec<Vec2>)> {
        let islands = Islands::cut(self).context("cannot unwrap it")?;
        let gap = islands.widest_gap().min(GAP / size as f32);
        let atlas = islands.pack(gap).context("cannot unwrap it")?;
        let page = &atlas.meshes[0];
        // The page is cropped to the rows in use, and has v up.
        let height = atlas.height as f32 / atlas.width as f32;
        let uv = |corner: usize| {
            let [u, v] = page.vertices[page.indices[corner] as usize].uv;
            vec2(u, (1.0 - v) * height)
        };
        let of_triangle = |triangle: usize| [0, 1, 2].map(|corner| uv(3 * triangle + corner));
        let (triangles, count) = (self.triangles.clone(), self.vertices.len());
        Ok(Split::by_corner(triangles, count, of_triangle))
    }
}

/// The triangles of a mesh, laid flat in a plane and apart.
struct Islands {
    places: Vec<Vec2>,
    corners: Vec<u32>,
    /// The width and the height of each island.
    extents: Vec<Vec2>,
    area: f32,
}

impl Islands {
    fn cut(mesh: &Mesh) -> Result<Self> {
        // The library would cut wherever vertices are split, as at the old UVs' seams.
        let point_of = mesh.point_numbers();
        let mut points = vec![[0.0; 3]; point_of.len()];
        for (vertex, &point) in mesh.vertices.iter().zip(&point_of) {
            points[point as usize] = vertex.position.into();
        }
        points.truncate(point_of.iter().max().map_or(0, |&last| last as usize + 1));
        let corners = mesh.triangles.as_flattened().iter();
        let corners: Vec<u32> = corners.map(|&vertex| point_of[vertex as usize]).collect();

        let area: f64 = mesh.triangles.iter().map(|&each| mesh.area(each)).sum();
        ensure!(area > 0.0, "its triangles have no area");
        let (low, high) = bounds(points.iter().map(|&point| point.into()));
        let options = Options {
            density: Density::Fixed {
                texels_per_unit: GRID / low.distance(high).max(area.sqrt() as f32),
                page_size: None,
            },
            padding: 1,
            packing: Packing::Fast,
            ..Options::default()
        };
        let mut atlas = uvunwrap::generate(&[MeshInput::new(&points, &corners)], &options)?;
        ensure!(atlas.chart_count > 0, "its triangles have no area");

        let page = atlas.meshes.remove(0);
        let scale = vec2(atlas.width as f32, atlas.height as f32) / atlas.texels_per_unit;
        let place = |vertex: &OutputVertex| Vec2::from(vertex.uv) * scale;
        let mut boxes = vec![(Vec2::MAX, Vec2::MIN); atlas.chart_count as usize];
        for vertex in &page.vertices {
            if let Some(island) = vertex.chart {
                let (low, high) = &mut boxes[island as usize];
                (*low, *high) = (low.min(place(vertex)), high.max(place(vertex)));
            }
        }
        Ok(Self {
            places: page.vertices.iter().map(place).collect(),
            corners: page.indices,
            extents: boxes.into_iter().map(|(low, high)| high - low).collect(),
            area: area as f32,
        })
    }

    /// The gap, as a share of the square's side, that leaves the islands [`LEAST_COVER`].
    fn widest_gap(&self) -> f32 {
        // With its gap, an island of width w and height h needs (w + h) × gap + gap² more.
        let scale = (LEAST_COVER / self.area).sqrt();
        let sides = scale * self.extents.iter().sum::<Vec2>().element_sum();
        let (count, room) = (self.extents.len() as f32, FILL - LEAST_COVER);
        2.0 * room / (sides + (sides * sides + 4.0 * count * room).sqrt())
    }

    fn pack(&self, gap: f32) -> Result<Atlas> {
        let flat: Vec<[f32; 3]> = (self.places.iter())
            .map(|place| place.extend(0.0).into())
            .collect();
        let input = MeshInput {
            existing_uvs: Some(bytemuck::cast_slice(&self.places)),
            ..MeshInput::new(&flat, &self.corners)
        };
        for gap in [gap, gap / 2.0] {
            let padding = (gap * GRID / 2.0).ceil().max(2.0);
            let options = Options {
                density: Density::Auto {
                    page_size: (2.0 * padding / gap) as u32,
                },
                padding: padding as u32,
                packing: match self.extents.len() <= MOST_NESTED {
                    true => Packing::Shape,
                    false => Packing::Fast,
                },
                ..Options::default()
            };
            let atlas = uvunwrap::generate(&[input], &options)?;
            if atlas.page_count == 1 {
                return Ok(atlas);
            }
        }
        bail!("its {} islands do not fit one map", self.extents.len())
    }
}
