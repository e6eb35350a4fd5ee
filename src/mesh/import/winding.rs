//! Making neighbours agree on which side is out, and finding whether the surface is closed.

use super::soup::Surface;
use crate::mesh::edges::{Edges, is_collapsed};

/// Triangles that are joined by their edges.
struct Shell {
    /// Each with whether it must be turned over to agree with the first.
    triangles: Vec<(u32, bool)>,
    /// It has no rim, and two sides.
    is_sealed: bool,
    /// Six times what it encloses, once it agrees with its first triangle.
    volume: f64,
}

/// Turns triangles over where needed. Returns the edges, and whether back faces may be culled.
pub fn repair(surface: &mut Surface) -> (Edges, bool) {
    let edges = Edges::of(&surface.triangles, surface.points.len());
    let mut shells = shells(surface, &edges);
    shells.iter_mut().for_each(Shell::follow_majority);

    // The largest solid shows whether the file is inside out. A smaller one that then faces inward
    // may be a cavity or a mistake, and drawing both sides is right for either.
    let largest = shells
        .iter()
        .filter(|shell| shell.is_sealed)
        .max_by(|a, b| a.volume.abs().total_cmp(&b.volume.abs()));
    if largest.is_some_and(|shell| shell.volume < 0.0) {
        let sealed = shells.iter_mut().filter(|shell| shell.is_sealed);
        sealed.for_each(Shell::turn_over);
    }
    let is_closed = shells
        .iter()
        .all(|shell| shell.is_sealed && shell.volume > 0.0);

    let mut has_changed = false;
    for &(triangle, is_reversed) in shells.iter().flat_map(|shell| &shell.triangles) {
        if is_reversed {
            surface.turn_over(triangle as usize);
            has_changed = true;
        }
    }
    match has_changed {
        true => (
            Edges::of(&surface.triangles, surface.points.len()),
            is_closed,
        ),
        false => (edges, is_closed),
    }
}

fn shells(surface: &Surface, edges: &Edges) -> Vec<Shell> {
    let mut reversals = vec![None; surface.triangles.len()];
    let mut shells = Vec::new();
    for (first, &points) in surface.triangles.iter().enumerate() {
        if reversals[first].is_none() && !is_collapsed(points) {
            shells.push(Shell::around(first, surface, edges, &mut reversals));
        }
    }
    shells
}

impl Shell {
    /// Spreads from `first`, and notes in `reversals` every triangle that it reaches.
    fn around(
        first: usize,
        surface: &Surface,
        edges: &Edges,
        reversals: &mut [Option<bool>],
    ) -> Self {
        let starts = surface.triangles.as_flattened();
        let origin = surface.corners(first)[0];
        let mut shell = Self {
            triangles: Vec::new(),
            is_sealed: true,
            volume: 0.0,
        };
        reversals[first] = Some(false);
        let mut pending = vec![(first as u32, false)];
        while let Some((triangle, is_reversed)) = pending.pop() {
            shell.triangles.push((triangle, is_reversed));
            let triangle = triangle as usize;
            let [a, b, c] = surface.corners(triangle).map(|at| (at - origin).as_dvec3());
            shell.volume += a.cross(b).dot(c) * if is_reversed { -1.0 } else { 1.0 };

            for edge in 3 * triangle..3 * triangle + 3 {
                let Some(twin) = edges.twin(edge) else {
                    shell.is_sealed = false;
                    continue;
                };
                // Neighbours that agree run along their shared edge in opposite directions.
                let must_reverse = is_reversed != (starts[edge] == starts[twin]);
                match reversals[twin / 3] {
                    Some(is_reversed) => shell.is_sealed &= is_reversed == must_reverse,
                    None => {
                        reversals[twin / 3] = Some(must_reverse);
                        pending.push((twin as u32 / 3, must_reverse));
                    }
                }
            }
        }
        shell
    }

    fn follow_majority(&mut self) {
        let reversed = self.triangles.iter().filter(|triangle| triangle.1).count();
        if 2 * reversed > self.triangles.len() {
            self.turn_over();
        }
    }

    fn turn_over(&mut self) {
        self.volume = -self.volume;
        for (_, is_reversed) in &mut self.triangles {
            *is_reversed = !*is_reversed;
        }
    }
}
