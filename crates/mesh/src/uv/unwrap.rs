//! New UVs for a mesh: it is cut into flat islands, which are then packed into a square.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Mat2, Vec2};
use hashbrown::HashSet;
use rayon::prelude::*;

use super::islands::Islands;
use super::pack::pack;
use super::sheets::{self, Sheet};
use crate::edges::{Edges, is_collapsed};
use crate::mesh::Mesh;
use crate::split::{Picker, Split};

/// Texels between islands. At the fourth mip level, filtering reaches 24 from each.
const GAP: f32 = 48.0;

/// The library's time is about the triangles of a mesh times those of an island. This much takes
/// it a second or two.
const EFFORT: usize = 20_000_000;

/// The library gets so many triangles at a time, which bounds its islands and their number. A batch
/// ends early, from an eighth of this on, if that cuts nothing.
const BATCH: usize = 16_000;

const NO_AREA: &str = "its triangles have no area";

impl Mesh {
    /// UVs that do not overlap, for each vertex of the split, to suit maps of `size` texels a side.
    pub fn unwrap(&self, size: u32) -> Result<(Split, Vec<Vec2>)> {
        let uvs = corner_uvs(&layers_apart(self), GAP / size as f32).context("cannot unwrap it")?;
        let (triangles, count) = (self.triangles.clone(), self.vertices.len());
        Ok(Split::by_corner(triangles, count, |triangle| uvs[triangle]))
    }
}

/// Where a sheet is modelled once for each side, four triangles meet at every edge, and each would
/// be an island. So the second of two triangles at one place is moved beside the model.
fn layers_apart(mesh: &Mesh) -> Cow<'_, Mesh> {
    let (point_of, mut seen) = (mesh.point_numbers(), HashSet::<[u32; 3]>::default());
    let is_repeat = |triangle: &[u32; 3]| {
        let mut points = triangle.map(|vertex| point_of[vertex as usize]);
        points.sort_unstable();
        !is_collapsed(points) && !seen.insert(points)
    };
    let repeats: Vec<bool> = mesh.triangles.iter().map(is_repeat).collect();
    if !repeats.contains(&true) {
        return Cow::Borrowed(mesh);
    }
    let (mut apart, size) = (mesh.clone(), mesh.size());
    let shifts = apart.cut_seams(|triangle| [if repeats[triangle] { 2.0 * size } else { 0.0 }; 3]);
    for (vertex, shift) in apart.vertices.iter_mut().zip(shifts) {
        vertex.position.x += shift;
    }
    Cow::Owned(apart)
}

fn corner_uvs(mesh: &Mesh, gap: f32) -> Result<Vec<[Vec2; 3]>> {
    let area = mesh.total_area();
    ensure!(area.is_finite(), "a vertex is NaN or infinite");
    ensure!(area > 0.0, NO_AREA);

    let edges = mesh.edges();
    let least = (EFFORT / mesh.triangles.len()).clamp(64, 2000);
    let sheets = sheets::find(mesh, &edges, least);
    let batches = batches(mesh.triangles.len(), &edges, &sheets);
    let picker = || Picker::new(mesh.vertices.len());
    let cut = batches.par_iter().map_init(picker, |picker, batch| {
        let triangles = batch.iter().map(|&each| mesh.triangles[each]).collect();
        Islands::cut(&mesh.pick(picker, triangles))
    });
    let mut sets = cut.collect::<Result<Vec<_>>>()?;
    sets.extend(sheets.iter().map(|sheet| {
        Islands::silhouette(sheet.triangles.iter().map(|&each| sheet.places(mesh, each)))
    }));
    ensure!(sets.iter().any(|set| !set.boxes.is_empty()), NO_AREA);
    let packed = pack(&sets, area as f32, gap)?;

    let mut uvs = vec![[Vec2::ZERO; 3]; mesh.triangles.len()];
    for (batch, packed) in batches.iter().zip(&packed) {
        for (&triangle, &corners) in batch.iter().zip(packed.as_chunks().0) {
            uvs[triangle] = corners;
        }
    }
    let silhouettes = sets.iter().zip(&packed).skip(batches.len());
    for (sheet, (silhouette, packed)) in sheets.iter().zip(silhouettes) {
        let before = [0, 1, 2].map(|corner| silhouette.places[silhouette.corners[corner] as usize]);
        let moved = frame(&packed[..3]) * frame(&before).inverse();
        for &triangle in &sheet.triangles {
            uvs[triangle as usize] = (sheet.places(mesh, triangle))
                .map(|place| moved.transform_point2(place).clamp(Vec2::ZERO, Vec2::ONE));
        }
    }
    Ok(uvs)
}

/// The triangles that are in no sheet, with neighbours together.
fn batches(count: usize, edges: &Edges, sheets: &[Sheet]) -> Vec<Vec<usize>> {
    let mut is_taken = vec![false; count];
    for &triangle in sheets.iter().flat_map(|sheet| &sheet.triangles) {
        is_taken[triangle as usize] = true;
    }
    let (mut batches, mut batch) = (Vec::new(), Vec::new());
    for seed in 0..count {
        let mut is_new = |triangle: &usize| !std::mem::replace(&mut is_taken[*triangle], true);
        let mut grown = batch.len();
        batch.extend(Some(seed).filter(&mut is_new));
        while grown < batch.len() && batch.len() < BATCH {
            batch.extend(edges.neighbours(batch[grown]).filter(&mut is_new));
            grown += 1;
        }
        if batch.len() >= BATCH / 8 || seed + 1 == count && !batch.is_empty() {
            batches.push(std::mem::take(&mut batch));
        }
    }
    batches
}

/// The map that takes (0, 0), (1, 0) and (0, 1) to a triangle's corners.
fn frame(triangle: &[Vec2]) -> Affine2 {
    let [origin, a, b] = [0, 1, 2].map(|corner| triangle[corner]);
    Affine2::from_mat2_translation(Mat2::from_cols(a - origin, b - origin), origin)
}
