//! A cube with rounded edges: six grids, whose outer rows bend halfway round the bevel.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, vec2};

use super::sheet;
use super::sides::Side;
use crate::mesh::{Mesh, Vertex};

/// Segments in one side's half of a bevel.
pub const BEVEL_SEGMENTS: u32 = 4;

/// A row or a column of a side.
#[derive(Clone, Copy)]
struct Line {
    /// From −1 to 1 across the flat part.
    flat: f32,
    /// From −1 to 1 round the halves of the two bevels, and 0 between them.
    bend: f32,
}

pub fn mesh(size: f32, bevel: f32, divisions: u32) -> Mesh {
    let lines = lines(divisions, if bevel > 0.0 { BEVEL_SEGMENTS } else { 0 });
    let (core, count) = (size / 2.0 - bevel, lines.len() as u32);
    let unrolled = |line: Line| line.flat * core + line.bend * bevel * FRAC_PI_4;
    let reach = unrolled(lines[lines.len() - 1]);
    // Exact at a seam, so that both sides get the same point.
    let slope = |line: Line| match line.bend.abs() {
        1.0 => line.bend,
        _ => (line.bend * FRAC_PI_4).tan(),
    };

    let mut mesh = Mesh::default();
    for side in Side::all() {
        let towards = |right: f32, down: f32| side.outward + side.right * right + side.down * down;
        let crossing = |column: u32, row: u32| [column, row].map(|line| lines[line as usize]);
        let mut grid = sheet::mesh([count; 2], [count - 1; 2], |column, row| {
            let [x, y] = crossing(column, row);
            let (inner, normal) = (towards(x.flat, y.flat), towards(slope(x), slope(y)));
            let normal = normal.normalize();
            let mut vertex = Vertex::smooth(inner * core + normal * bevel + Vec3::ZERO, normal);
            if bevel == 0.0 {
                vertex.direction = inner.trunc().normalize();
            }
            vertex
        });
        let crossings = sheet::pairs([count; 2]).map(|(column, row)| crossing(column, row));
        grid.uvs = crossings
            .map(|[x, y]| side.uv(vec2(unrolled(x), unrolled(y)) / reach))
            .collect();
        mesh.append(grid);
    }
    mesh
}

fn lines(divisions: u32, bevel_segments: u32) -> Vec<Line> {
    let bent = |flat: f32, step: u32| Line {
        flat,
        bend: flat * step as f32 / bevel_segments as f32,
    };
    let straight = |step: u32| Line {
        flat: (2.0 * step as f32 - divisions as f32) / divisions as f32,
        bend: 0.0,
    };
    let before = (1..=bevel_segments).rev().map(|step| bent(-1.0, step));
    let after = (1..=bevel_segments).map(|step| bent(1.0, step));
    (before.chain((0..=divisions).map(straight)).chain(after)).collect()
}
