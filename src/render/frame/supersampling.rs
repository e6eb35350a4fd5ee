//! The points at which supersampling draws a frame, and the mean of the pictures.

use glam::Vec2;
use rayon::prelude::*;

use crate::texels::{Format, ImageDesc, TexelFormat, Texels, srgb_to_linear};

const FLOATS: Format = Format::Linear(TexelFormat::Rgba32f);

/// The centres of the `side` × `side` cells of a pixel, from the pixel's own centre.
pub fn grid(side: u32) -> impl Iterator<Item = Vec2> {
    let centre = move |cell: u32| (cell as f32 + 0.5) / side as f32 - 0.5;
    (0..side * side).map(move |cell| Vec2::new(centre(cell % side), centre(cell / side)))
}

/// The mean of some pictures in linear light. It takes the memory of one, however many there are.
pub struct Mean {
    size: [u32; 2],
    weight: f32,
    sums: Vec<f32>,
}

impl Mean {
    /// Of `count` pictures.
    pub fn new(size: [u32; 2], count: u32) -> Self {
        Self {
            size,
            weight: (count as f32).recip(),
            sums: vec![0.0; 4 * ImageDesc::flat(size, FLOATS).texel_count()],
        }
    }

    /// `picture` is RGBA, as sRGB bytes or as linear values.
    pub fn add(&mut self, picture: &Texels) {
        let (format, weight) = (picture.desc.format, self.weight);
        if !format.is_srgb() {
            let values = format.floats(&picture.bytes);
            let pairs = self.sums.par_iter_mut().zip(&*values);
            return pairs.for_each(|(sum, value)| *sum += weight * value);
        }
        let light: [f32; 256] = std::array::from_fn(|level| srgb_to_linear(level as f32 / 255.0));
        let pixels = picture.bytes.par_chunks_exact(4);
        (self.sums.par_chunks_exact_mut(4).zip(pixels)).for_each(|(sum, pixel)| {
            for channel in 0..3 {
                sum[channel] += weight * light[usize::from(pixel[channel])];
            }
            sum[3] += weight * f32::from(pixel[3]) / 255.0;
        });
    }

    pub fn into_texels(self) -> Texels {
        Texels {
            desc: ImageDesc::flat(self.size, FLOATS),
            bytes: bytemuck::cast_slice(&self.sums).to_vec(),
        }
    }
}
