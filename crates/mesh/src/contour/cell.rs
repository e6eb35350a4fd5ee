//! How the surface passes through one cell, for each pattern of solid corners.
//!
//! The surface in a cell is up to four separate patches, as in marching cubes, and each patch gets
//! a vertex (Nielson, "Dual Marching Cubes").

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use glam::UVec3;

use super::cube::{FACE_EDGES, across, edge_at};
use super::outline::Outline;
use super::sets::Sets;
use super::solid::Solid;

pub struct Case {
    pub patches: ArrayVec<Outline, 4>,
    /// Two bits for each edge: the patch that crosses it.
    pub patch_of_edge: u32,
    /// The face that one patch crosses twice. It is then the only ambiguous face.
    pinched_face: Option<usize>,
}

/// Which corners of an ambiguous face the surface cuts off.
#[derive(Clone, Copy, PartialEq)]
enum CutOff {
    Solid,
    Air,
}

static CASES: LazyLock<[Vec<Case>; 2]> = LazyLock::new(|| {
    [CutOff::Solid, CutOff::Air].map(|cut| (0..=255).map(|mask| Case::new(mask, cut)).collect())
});

impl Case {
    /// The case of the cell at `cell`, whose solid corners are the bits of `mask`.
    #[inline(always)]
    pub fn of(mask: u8, cell: UVec3, solid: &Solid) -> &'static Self {
        let [usual, opened] = &*CASES;
        let case = &usual[usize::from(mask)];
        // Two patches that met twice would put four triangles on one edge. Cutting off the air
        // instead splits both, and joins only solid corners that were joined already (Wenger).
        if let Some(face) = case.pinched_face {
            let mut neighbour = cell;
            neighbour[face / 2] = cell[face / 2] + 2 * (face as u32 % 2) - 1;
            if usual[corner_mask(neighbour, solid)].pinched_face.is_some() {
                return &opened[usize::from(mask)];
            }
        }
        case
    }

    fn new(mask: u8, cut_off: CutOff) -> Self {
        let is_solid = |corner: usize| mask >> corner & 1 == 1;
        let mut crossed = 0_u16;
        for (corner, axis) in (0..8).flat_map(|corner| [0, 1, 2].map(|axis| (corner, axis))) {
            let differs = is_solid(corner) != is_solid(corner ^ 1 << axis);
            crossed |= u16::from(differs) << edge_at(corner, axis);
        }

        // On each face, the surface runs between pairs of crossed edges.
        let mut loops = Sets::new(12);
        // An ambiguous face has solid corners on one diagonal and air on the other.
        let mut ambiguous_faces = 0;
        for (face, edges) in FACE_EDGES.map(|edges| edges & crossed).iter().enumerate() {
            if edges.count_ones() == 2 {
                loops.join(edges.trailing_zeros(), edges.ilog2());
            } else if edges.count_ones() == 4 {
                ambiguous_faces |= 1 << face;
                let corners = (0..8).filter(|corner| corner >> (face / 2) & 1 == face % 2);
                for corner in corners.filter(|&c| is_solid(c) == (cut_off == CutOff::Solid)) {
                    let [a, b] = across(face / 2).map(|axis| edge_at(corner, axis) as u32);
                    loops.join(a, b);
                }
            }
        }

        let (labels, count) = loops.into_labels();
        let edges_of = |label| {
            (0..12)
                .filter(|&e| labels[e] == label)
                .map(|e| 1 << e)
                .sum()
        };
        let patches: ArrayVec<u16, 4> = (0..count as u32)
            .map(edges_of)
            .filter(|edges| edges & crossed != 0)
            .collect();
        let patch_of = |edge: usize| patches.iter().position(|edges| edges >> edge & 1 == 1);
        Self {
            patch_of_edge: (0..12)
                .map(|edge| (patch_of(edge).unwrap_or(0) as u32) << (2 * edge))
                .sum(),
            pinched_face: FACE_EDGES
                .iter()
                .position(|&face| patches.iter().any(|edges| edges & face == face)),
            patches: patches
                .iter()
                .map(|&edges| Outline::of_patch(edges, ambiguous_faces))
                .collect(),
        }
    }
}

#[cold]
fn corner_mask(cell: UVec3, solid: &Solid) -> usize {
    let is_solid =
        |corner: u32| solid.contains(cell + (UVec3::splat(corner) >> UVec3::new(0, 1, 2)) % 2);
    (0..8)
        .map(|corner| usize::from(is_solid(corner)) << corner)
        .sum()
}
