//! The shapes that a scene can ask for by name.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::{Vec3, vec3};
use serde::Deserialize;

use crate::mesh::{MAX_TRIANGLES, Mesh, Vertex};
use crate::sphere;

/// A mesh that follows from a few numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Torus(Torus),
    Sphere(Sphere),
    Grid(Grid),
    /// One triangle that covers −1..1 in x and y.
    Screen,
}

/// A ring around the Y axis.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sphere {
    pub radius: f32,
    /// Segments along each edge of the icosahedron.
    pub divisions: u32,
}

/// A flat square that faces up.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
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
        matches!(self, Self::Torus(_) | Self::Sphere(_))
    }

    /// Its triangles, unless [`check`](Self::check) fails.
    pub fn mesh(&self) -> Result<Mesh> {
        self.check()?;
        Ok(match *self {
            Self::Torus(torus) => torus.mesh(),
            Self::Sphere(Sphere { radius, divisions }) => sphere::mesh(radius, divisions),
            Self::Grid(grid) => grid.mesh(),
            Self::Screen => {
                let corner = |(x, y)| Vertex::smooth(vec3(x, y, 0.0), Vec3::Z);
                Mesh {
                    vertices: [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(corner).into(),
                    triangles: vec![[0, 1, 2]],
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
        sheet(points, points, |longitude, latitude| {
            let (sin, cos) = (TAU * longitude as f32 / self.longitudes as f32).sin_cos();
            let outward = vec3(cos, 0.0, sin);
            let (sin, cos) = (TAU * latitude as f32 / self.latitudes as f32).sin_cos();
            let normal = outward * cos + Vec3::Y * sin;
            Vertex::smooth(outward * ring + normal * tube, normal)
        })
    }
}

impl Grid {
    fn mesh(self) -> Mesh {
        let along = |step: u32| (step as f32 / self.divisions as f32 - 0.5) * self.size;
        sheet([self.divisions + 1; 2], [self.divisions; 2], |x, z| {
            Vertex::smooth(vec3(along(x), 0.0, along(z)), Vec3::Y)
        })
    }
}

/// Rows and columns of quads. With as many cells as points, the last cell joins the first point.
fn sheet(points: [u32; 2], cells: [u32; 2], vertex: impl Fn(u32, u32) -> Vertex) -> Mesh {
    let pairs =
        |[columns, rows]: [u32; 2]| (0..rows).flat_map(move |v| (0..columns).map(move |u| (u, v)));
    let index = |u: u32, v: u32| v % points[1] * points[0] + u % points[0];
    let quad = |(u, v)| {
        let [a, b, c, d] = [
            index(u, v),
            index(u, v + 1),
            index(u + 1, v + 1),
            index(u + 1, v),
        ];
        [[a, b, c], [a, c, d]]
    };
    Mesh {
        vertices: pairs(points).map(|(u, v)| vertex(u, v)).collect(),
        triangles: pairs(cells).flat_map(quad).collect(),
    }
}
