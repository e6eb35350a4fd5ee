//! Making maps repeat, by the minimum error boundary cut of Alexei Efros and William Freeman.
//!
//! The maps are baked a little too large. The strip past the far edge continues that edge, so it
//! takes the place of the first strip, up to the path along which the two differ least.

use std::array;

use super::sheet::{Maps, Texel};

/// It keeps an 8192² tile within 2 GB.
const MAX_OVERLAP: u32 = 512;

/// The two sides are mixed over this many texels, which hides the steps of the path.
const FEATHER: usize = 3;

/// Base colour, alpha, occlusion, roughness, metallic, height, and last the normal.
type Channels = [f32; 11];
const HEIGHT: usize = 7;
const NORMAL: usize = 8;

/// One of the two cuts. `across` runs over the strip, and `along` follows the path.
struct Seam {
    /// From one texel to the next, in each direction.
    across: usize,
    along: usize,
    length: usize,
    overlap: usize,
    /// From a texel of the first strip to its rival.
    period: usize,
    /// The maps already repeat along it, so the path must meet itself.
    is_closed: bool,
}

/// How many more texels to bake along each side, for a tile of `size`.
pub fn overlap(size: [u32; 2]) -> u32 {
    (size[0].min(size[1]) / 4).min(MAX_OVERLAP)
}

impl Maps {
    /// Cuts them down to `size`, at which they repeat. They must be larger by the [`overlap`].
    pub fn make_tile(&mut self, size: [u32; 2]) {
        let (overlap, [width, height]) = (overlap(size) as usize, size.map(|side| side as usize));
        self.join(&Seam {
            across: 1,
            along: self.size[0],
            length: self.size[1],
            overlap,
            period: width,
            is_closed: false,
        });
        self.join(&Seam {
            across: self.size[0],
            along: 1,
            length: width,
            overlap,
            period: height * self.size[0],
            is_closed: true,
        });
        self.crop([width, height]);
    }

    fn join(&mut self, seam: &Seam) {
        let path = self.least_path(seam);
        let gap_at = |(step, &offset): (usize, &usize)| self.gap(seam, seam.index(step, offset));
        let gaps = Vec::from_iter(path.iter().enumerate().map(gap_at));
        let reach = seam.margin() as f32;
        for (step, &cut) in path.iter().enumerate() {
            let broad_gap = seam.smoothed(&gaps, step);
            for offset in 0..cut + seam.margin() {
                let index = seam.index(step, offset);
                let distance = offset as f32 - cut as f32 + 0.5;
                let own_share = (distance / seam.feather() as f32 + 0.5).clamp(0.0, 1.0);
                // A difference of tone that the path could not avoid fades out to both sides.
                let fade = (1.0 - distance.abs() / reach).max(0.0).powi(2);
                let [own, rival] = [index, index + seam.period].map(|it| channels(self.texels[it]));
                let mixed = array::from_fn(|channel| {
                    let shift = if channel < NORMAL {
                        broad_gap[channel] * fade
                    } else {
                        0.0
                    };
                    let mixed = rival[channel] + own_share * (own[channel] - rival[channel]);
                    mixed + (0.5 - own_share) * shift
                });
                if offset < cut {
                    self.copy(index + seam.period, index);
                }
                set_channels(&mut self.texels[index], mixed);
            }
        }
    }

    /// A texel of the first strip, less its rival.
    fn gap(&self, seam: &Seam, index: usize) -> Channels {
        let [own, rival] = [index, index + seam.period].map(|it| channels(self.texels[it]));
        array::from_fn(|channel| own[channel] - rival[channel])
    }

    /// For each step along the seam, how far across it the cut lies.
    fn least_path(&self, seam: &Seam) -> Vec<usize> {
        let (margin, [low, high]) = (seam.margin(), self.height_range());
        // The whole range of heights counts like a quarter of the range of a colour.
        let height_weight = if high > low { 64.0 / (high - low) } else { 0.0 };
        let cost = |index: usize| {
            let mut gap = self.gap(seam, index);
            gap[HEIGHT] *= height_weight;
            let glow = |at: usize| {
                self.emission
                    .get(at)
                    .map(|it| it.light().min(glam::Vec3::ONE))
            };
            let glows = glow(index).zip(glow(index + seam.period));
            let glow_gap = glows.map_or(0.0, |(own, rival)| 255.0 * own.distance(rival));
            gap.iter()
                .chain([&glow_gap])
                .map(|part| part * part)
                .sum::<f32>()
        };
        // All that is mixed counts, or the path would graze shapes and leave a trace of their rims.
        let reach = seam.feather().div_ceil(2);
        let row = |step| {
            let across = margin - reach..seam.overlap - margin + reach;
            let each = Vec::from_iter(across.map(|offset| cost(seam.index(step, offset))));
            Vec::from_iter(each.windows(2 * reach + 1).map(|near| near.iter().sum()))
        };
        let costs = Vec::from_iter((0..seam.length).map(row));
        let mut path = cheapest_path(&costs, None);
        if seam.is_closed {
            path = cheapest_path(&costs, Some(path[0]));
        }
        path.into_iter().map(|offset| margin + offset).collect()
    }
}

impl Seam {
    fn index(&self, step: usize, offset: usize) -> usize {
        step * self.along + offset * self.across
    }

    /// The path keeps this far from the strip's sides.
    fn margin(&self) -> usize {
        (self.overlap / 6).max(1)
    }

    fn feather(&self) -> usize {
        FEATHER.min(self.margin())
    }

    /// The mean of `gaps` around `step`.
    fn smoothed(&self, gaps: &[Channels], step: usize) -> Channels {
        let radius = self.margin();
        let mut mean = Channels::default();
        for shifted in step..=step + 2 * radius {
            let near = match self.is_closed {
                true => (shifted + self.length - radius) % self.length,
                false => shifted.saturating_sub(radius).min(self.length - 1),
            };
            for (sum, part) in mean.iter_mut().zip(gaps[near]) {
                *sum += part / (2 * radius + 1) as f32;
            }
        }
        mean
    }
}

/// A column for each row, moving by at most one. With `ends`, it starts and ends in that column.
fn cheapest_path(costs: &[Vec<f32>], ends: Option<usize>) -> Vec<usize> {
    let width = costs[0].len();
    let near = |column: usize| column.saturating_sub(1)..(column + 2).min(width);
    let cheapest = |totals: &[f64], columns: std::ops::Range<usize>| {
        columns
            .min_by(|&a, &b| totals[a].total_cmp(&totals[b]))
            .unwrap_or_default()
    };
    let start = |column| {
        if ends.is_none_or(|end| end == column) {
            0.0
        } else {
            f64::INFINITY
        }
    };
    let mut totals = vec![Vec::from_iter((0..width).map(start))];
    for row in &costs[1..] {
        let last = &totals[totals.len() - 1];
        let total = |column| last[cheapest(last, near(column))] + f64::from(row[column]);
        totals.push((0..width).map(total).collect());
    }
    let mut columns = ends.map_or(0..width, |end| end..end + 1);
    let mut path = vec![0; costs.len()];
    for (place, row) in path.iter_mut().zip(&totals).rev() {
        *place = cheapest(row, columns);
        columns = near(*place);
    }
    path
}

fn channels(texel: Texel) -> Channels {
    let [r, g, b, alpha] = texel.base_color.map(f32::from);
    let [occlusion, roughness, metallic] = texel.orm.map(f32::from);
    let [x, y, z] = texel.normal.map(f32::from);
    [
        r,
        g,
        b,
        alpha,
        occlusion,
        roughness,
        metallic,
        texel.height,
        x,
        y,
        z,
    ]
}

fn set_channels(texel: &mut Texel, channels: Channels) {
    let [r, g, b, alpha, occlusion, roughness, metallic, _, x, y, z] =
        channels.map(|it| (it + 0.5) as u8);
    texel.base_color = [r, g, b, alpha];
    texel.orm = [occlusion, roughness, metallic];
    texel.normal = [x, y, z];
    texel.height = channels[HEIGHT];
}
