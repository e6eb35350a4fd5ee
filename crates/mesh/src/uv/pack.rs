//! Packing islands into the square.

use anyhow::{Result, ensure};
use glam::{Vec2, vec2};
use uvunwrap::{Density, MeshInput, Options, Packing};

use super::islands::{GRID, Islands};

/// The gap is narrowed if the islands would otherwise cover less of the square than about this.
const LEAST_COVER: f32 = 0.2;

/// The share of the square that is filled with islands and their gaps.
const FILL: f32 = 0.8;

/// With wider gaps, a few islands may find no whole rows and columns to stand in.
const WIDEST_GAP: f32 = 1.0 / 8.0;

/// The UV of each corner of each set.
type Packed = Vec<Vec<Vec2>>;

/// The triangles have `area` in all. The islands get `gap` between them, as a share of the square's
/// side, unless that leaves them too little of it.
pub fn pack(sets: &[Islands], area: f32, gap: f32) -> Result<Packed> {
    let boxes = sets.iter().flat_map(|set| &set.boxes);
    let extents: Vec<Vec2> = boxes.map(|(low, high)| high - low).collect();
    let gap = gap.min(affordable_gap(&extents, area)).min(WIDEST_GAP);
    // The tighter a method packs, the faster its time grows with the number of islands.
    match extents.len() {
        0..=300 => by_library(sets, gap, Packing::Shape),
        301..=4000 => by_library(sets, gap, Packing::Fast),
        _ => Ok(on_shelves(sets, &extents, gap)),
    }
}

/// The gap that leaves the islands [`LEAST_COVER`].
fn affordable_gap(extents: &[Vec2], area: f32) -> f32 {
    // Where the islands are long and thin, the longest sets the scale.
    let longest = extents.iter().map(|it| it.length()).fold(0.0, f32::max);
    let scale = (LEAST_COVER / area).sqrt().min(longest.recip());
    // With its gap, an island of width w and height h needs (w + h) × gap + gap² more.
    let sides = scale * extents.iter().sum::<Vec2>().element_sum();
    let (count, room) = (extents.len() as f32, FILL - LEAST_COVER);
    2.0 * room / (sides + (sides * sides + 4.0 * count * room).sqrt())
}

fn by_library(sets: &[Islands], gap: f32, packing: Packing) -> Result<Packed> {
    let lifted = |set: &Islands| set.places.iter().map(|it| [it.x, it.y, 0.0]).collect();
    let points: Vec<Vec<[f32; 3]>> = sets.iter().map(lifted).collect();
    let inputs = sets.iter().zip(&points).map(|(set, points)| MeshInput {
        existing_uvs: Some(bytemuck::cast_slice(&set.places)),
        ..MeshInput::new(points, &set.corners)
    });
    let padding = (gap * GRID / 2.0).ceil().max(2.0);
    let options = Options {
        density: Density::Auto {
            page_size: (2.0 * padding / gap) as u32,
        },
        padding: padding as u32,
        packing,
        ..Options::default()
    };
    let atlas = uvunwrap::generate(&inputs.collect::<Vec<_>>(), &options)?;
    ensure!(atlas.page_count == 1, "its islands do not fit one map");
    // The page is cropped to the rows in use, and has v up.
    let height = atlas.height as f32 / atlas.width as f32;
    let uvs = atlas.meshes.iter().map(|mesh| {
        let uvs = mesh.indices.iter().map(|&it| mesh.vertices[it as usize].uv);
        uvs.map(|[u, v]| vec2(u, (1.0 - v) * height)).collect()
    });
    Ok(uvs.collect())
}

/// Stands the islands' boxes in rows, the tallest first, at the largest scale that fits.
fn on_shelves(sets: &[Islands], extents: &[Vec2], gap: f32) -> Packed {
    let mut order: Vec<usize> = (0..extents.len()).collect();
    order.sort_by(|&a, &b| extents[b].y.total_cmp(&extents[a].y));
    let mut corners = vec![Vec2::ZERO; extents.len()];
    let mut fits = |scale: f32| {
        let (mut next, mut right, mut top, mut bottom) = (Vec2::ZERO, 0.0, 0.0, 0.0);
        for &island in &order {
            let room = extents[island] * scale + gap;
            // Low islands are stacked beside a tall one.
            if next.y + room.y > bottom {
                next = vec2(right, top);
            }
            if next.x + room.x > 1.0 {
                (next, right, top) = (vec2(0.0, bottom), 0.0, bottom);
            }
            corners[island] = next + gap / 2.0;
            next.y += room.y;
            (right, bottom) = ((next.x + room.x).max(right), next.y.max(bottom));
        }
        bottom <= 1.0
    };
    let largest = extents
        .iter()
        .map(|it| it.max_element())
        .fold(0.0, f32::max);
    let (mut scale, mut too_large) = (0.0, (1.0 - gap) / largest);
    for _ in 0..24 {
        let middle = f32::midpoint(scale, too_large);
        *(if fits(middle) {
            &mut scale
        } else {
            &mut too_large
        }) = middle;
    }
    fits(scale);

    let mut corners = corners.into_iter();
    let uvs = sets.iter().map(|set| {
        let corners: Vec<Vec2> = corners.by_ref().take(set.boxes.len()).collect();
        let uv = |&vertex: &u32| {
            set.owners[vertex as usize].map_or(Vec2::ZERO, |island| {
                let (low, high) = set.boxes[island as usize];
                let place = set.places[vertex as usize];
                corners[island as usize] + vec2(place.x - low.x, high.y - place.y) * scale
            })
        };
        set.corners.iter().map(uv).collect()
    });
    uvs.collect()
}
