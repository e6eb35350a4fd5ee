//! Something for each pixel of a pass.

use crate::texels::{Format, ImageDesc, TexelFormat, Texels};

#[derive(Clone)]
pub struct Map<T> {
    pub size: [u32; 2],
    /// From the top left.
    pub cells: Vec<T>,
}

impl<T: Clone + Default> Map<T> {
    pub fn new(size: [u32; 2]) -> Self {
        let cells = vec![T::default(); size[0] as usize * size[1] as usize];
        Self { size, cells }
    }

    /// The nearest cell to a pixel of a picture that it is stretched over.
    pub fn under(&self, pixel: [u32; 2], picture: [u32; 2]) -> &T {
        let [x, y] = [0, 1].map(|axis| {
            let side = u64::from(self.size[axis]);
            let scaled = (2 * u64::from(pixel[axis]) + 1) * side / (2 * u64::from(picture[axis]));
            scaled.min(side - 1) as usize
        });
        &self.cells[y * self.size[0] as usize + x]
    }

    /// What `convert` makes of it, stretched to `size`.
    pub fn stretched<U>(&self, size: [u32; 2], convert: impl Fn(&T, [u32; 2]) -> U) -> Map<U> {
        let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
        let cells = pixels.map(|pixel| convert(self.under(pixel, size), pixel));
        Map {
            size,
            cells: cells.collect(),
        }
    }

    pub(super) fn at_mut(&mut self, [x, y, _]: [u32; 3]) -> &mut T {
        &mut self.cells[y as usize * self.size[0] as usize + x as usize]
    }
}

/// As sRGB.
impl From<Map<[u8; 4]>> for Texels {
    fn from(map: Map<[u8; 4]>) -> Self {
        Self {
            desc: ImageDesc::flat(map.size, Format::SrgbRgba),
            bytes: map.cells.into_flattened(),
        }
    }
}

impl From<Map<[f32; 4]>> for Texels {
    fn from(map: Map<[f32; 4]>) -> Self {
        Self {
            desc: ImageDesc::flat(map.size, Format::Linear(TexelFormat::Rgba32f)),
            bytes: bytemuck::cast_slice(&map.cells).to_vec(),
        }
    }
}
