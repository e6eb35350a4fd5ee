//! The shapes that a scene can ask for by name.

mod cube;
mod sheet;
mod sides;
mod sphere;

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::{Vec3, vec2, vec3};
use serde::Deserialize;

use crate::mesh::{MAX_TRIANGLES, Mesh, Vertex};

/// A mesh that follows from a few numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Torus(Torus),
    Sphere(Sphere),
    Cube(Cube),
    Grid(Grid),
    /// One triangle that covers −1..1 in x and y.
    Screen,
}

/// A ring around the Y axis.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Torus {
    /// The radius of the hole.
    pub inner: f32,
    /// The radius of the rim.
    pub outer: f32,
    /// Segments around the tube.
    pub latitudes: u32,
    /// Segments around the axis.
    pub longitudes: u32,
}

/// An icosahedron, divided evenly and blown up.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sphere {
    pub radius: f32,
    /// Segments along each edge of the icosahedron.
    pub divisions: u32,
}

/// A cube with rounded edges.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cube {
    /// The length of a side.
    pub size: f32,
    /// The radius to which the edges are rounded.
    pub bevel: f32,
    /// Segments across the flat part of each side.
    pub divisions: u32,
}

/// A flat square that faces up.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    /// The length of a side.
    pub size: f32,
    /// Segments along each side.
    pub divisions: u32,
}

impl Default for Torus {
    fn default() -> Self {
        // At 1080p the outline is then within a quarter of a pixel of the true curve.
        Self {
            inner: 0.4,
            outer: 1.0,
            latitudes: 64,
            longitudes: 128,
        }
    }
}

impl Default for Sphere {
    fn default() -> Self {
        Self {
            radius: 1.0,
            divisions: 32,
        }
    }
}

impl Default for Cube {
    fn default() -> Self {
        // Its rounded corners are then just inside the unit sphere.
        Self {
            size: 1.2,
            bevel: 0.06,
            divisions: 32,
        }
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            size: 2.0,
            divisions: 128,
        }
    }
}

impl Primitive {
    /// Says what is wrong with the numbers, if anything.
    pub fn check(&self) -> Result<()> {
        let is_length = |length: f32| length > 0.0 && length.is_finite();
        let (per_cell, across, along) = match *self {
            Self::Torus(Torus {
                inner,
                outer,
                latitudes,
                longitudes,
            }) => {
                ensure!(
                    inner >= 0.0 && is_length(outer - inner),
                    "a torus needs 0 <= inner < outer, not {inner} and {outer}"
                );
                ensure!(
                    latitudes >= 3 && longitudes >= 3,
                    "a torus needs at least 3 latitudes and 3 longitudes"
                );
                (2, latitudes, longitudes)
            }
            Self::Sphere(Sphere { radius, divisions }) => {
                ensure!(
                    is_length(radius) && divisions > 0,
                    "a sphere needs a radius and divisions above 0"
                );
                (20, divisions, divisions)
            }
            Self::Cube(Cube {
                size,
                bevel,
                divisions,
            }) => {
                ensure!(
                    is_length(size) && divisions > 0,
                    "a cube needs a size and divisions above 0"
                );
                ensure!(
                    (0.0..size / 2.0).contains(&bevel),
                    "a cube needs 0 <= bevel < size / 2, not {bevel} with a size of {size}"
                );
                let segments = divisions.saturating_add(2 * cube::BEVEL_SEGMENTS);
                (12, segments, segments)
            }
            Self::Grid(Grid { size, divisions }) => {
                ensure!(
                    is_length(size) && divisions > 0,
                    "a grid needs a size and divisions above 0"
                );
                (2, divisions, divisions)
            }
            Self::Screen => (1, 1, 1),
        };
        let triangles = (u64::from(across) * u64::from(along)).saturating_mul(per_cell);
        ensure!(
            triangles <= MAX_TRIANGLES,
            "that makes {triangles} triangles, and the limit is {MAX_TRIANGLES}"
        );
        Ok(())
    }

    /// Whether the inside can never be seen from outside.
    pub fn is_closed(&self) -> bool {
        matches!(self, Self::Torus(_) | Self::Sphere(_) | Self::Cube(_))
    }

    /// Its triangles, unless [`check`](Self::check) fails.
    pub fn mesh(&self) -> Result<Mesh> {
        self.check()?;
        Ok(match *self {
            Self::Torus(torus) => torus.mesh(),
            Self::Sphere(Sphere { radius, divisions }) => sphere::mesh(radius, divisions),
            Self::Cube(cube) => cube::mesh(cube.size, cube.bevel, cube.divisions),
            Self::Grid(grid) => grid.mesh(),
            Self::Screen => {
                let corner = |(x, y)| Vertex::smooth(vec3(x, y, 0.0), Vec3::Z);
                Mesh {
                    vertices: [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(corner).into(),
                    triangles: vec![[0, 1, 2]],
                    uvs: vec![vec2(0.0, 1.0), vec2(2.0, 1.0), vec2(0.0, -1.0)],
                    ..Mesh::default()
                }
            }
        })
    }
}

impl Torus {
    fn mesh(self) -> Mesh {
        let (ring, tube) = (
            (self.outer + self.inner) / 2.0,
            (self.outer - self.inner) / 2.0,
        );
        let points = [self.longitudes, self.latitudes];
        let mut mesh = sheet::mesh(points, points, |longitude, latitude| {
            let (sin, cos) = (TAU * longitude as f32 / self.longitudes as f32).sin_cos();
            let outward = vec3(cos, 0.0, sin);
            let (sin, cos) = (TAU * latitude as f32 / self.latitudes as f32).sin_cos();
            let normal = outward * cos + Vec3::Y * sin;
            Vertex::smooth(outward * ring + normal * tube, normal)
        });
        // The texture stands upright on the rim, and its top meets its bottom inside the hole.
        let cells = vec2(self.longitudes as f32, self.latitudes as f32);
        mesh.uvs = mesh.cut_seams(|triangle| {
            let cell = triangle as u32 / 2;
            let row = (cell / self.longitudes + self.latitudes / 2) % self.latitudes;
            let column = cell % self.longitudes;
            sheet::QUAD[triangle % 2]
                .map(|(du, dv)| 1.0 - vec2((column + du) as f32, (row + dv) as f32) / cells)
        });
        mesh
    }
}

impl Grid {
    fn mesh(self) -> Mesh {
        let share = |step: u32| step as f32 / self.divisions as f32;
        let along = |step: u32| (share(step) - 0.5) * self.size;
        let points = [self.divisions + 1; 2];
        let vertex = |x, z| Vertex::smooth(vec3(along(x), 0.0, along(z)), Vec3::Y);
        Mesh {
            uvs: (sheet::pairs(points).map(|(x, z)| vec2(share(x), share(z)))).collect(),
            ..sheet::mesh(points, [self.divisions; 2], vertex)
        }
    }
}
