//! All the maps of one material, in memory.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// One texel of every map but emission, as `shaders/export/bake.glsl` packs it.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Texel {
    /// sRGB, and alpha.
    pub base_color: [u8; 4],
    pub normal: [u8; 3],
    /// 0 where no triangle lies.
    pub coverage: u8,
    /// Occlusion, roughness and metallic.
    pub orm: [u8; 3],
    pub clear_coat: u8,
    pub height: f32,
}

/// Three bytes that share an exponent.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rgbe([u8; 4]);

/// The maps of one material. The first row is the top one.
pub struct Maps {
    pub size: [usize; 2],
    pub texels: Vec<Texel>,
    /// Empty if nothing glows.
    pub emission: Vec<Rgbe>,
}

impl Rgbe {
    pub fn light(self) -> Vec3 {
        let [r, g, b, exponent] = self.0.map(f32::from);
        Vec3::new(r, g, b) / 255.0 * (exponent - 128.0).exp2()
    }
}

impl Maps {
    /// With room for its rows, and none of them yet.
    pub fn new(size: [u32; 2]) -> Self {
        let size = size.map(|side| side as usize);
        Self {
            size,
            texels: Vec::with_capacity(size[0] * size[1]),
            emission: Vec::new(),
        }
    }

    /// Adds the next rows, and ignores any past the last.
    pub fn extend(&mut self, texels: &[Texel], emission: &[Rgbe]) {
        let (start, all) = (self.texels.len(), self.size[0] * self.size[1]);
        let count = texels.len().min(all - start);
        self.texels.extend(&texels[..count]);
        if emission[..count].iter().any(|&it| it != Rgbe::default()) {
            self.emission.resize(all, Rgbe::default());
            self.emission[start..][..count].copy_from_slice(&emission[..count]);
        }
    }

    /// Makes all opaque but what is wholly clear.
    pub fn keep_only_holes(&mut self) {
        for Texel {
            base_color: [.., alpha],
            ..
        } in &mut self.texels
        {
            *alpha = if *alpha == 0 { 0 } else { u8::MAX };
        }
    }

    pub(super) fn copy(&mut self, from: usize, to: usize) {
        self.texels[to] = self.texels[from];
        if !self.emission.is_empty() {
            self.emission[to] = self.emission[from];
        }
    }

    /// Keeps the top left part.
    pub(super) fn crop(&mut self, [width, height]: [usize; 2]) {
        for row in 0..height {
            let kept = row * self.size[0]..row * self.size[0] + width;
            self.texels.copy_within(kept.clone(), row * width);
            if !self.emission.is_empty() {
                self.emission.copy_within(kept, row * width);
            }
        }
        self.texels.truncate(width * height);
        self.emission.truncate(width * height);
        self.size = [width, height];
    }

    /// The lowest and the highest.
    pub fn height_range(&self) -> [f32; 2] {
        let widen =
            |[low, high]: [f32; 2], texel: &Texel| [low.min(texel.height), high.max(texel.height)];
        self.texels.iter().fold([f32::MAX, f32::MIN], widen)
    }

    /// What `emission.png` must be multiplied by. It is 1 unless some light is brighter.
    pub fn emission_strength(&self) -> f32 {
        let brightest = self.emission.iter().map(|it| it.light().max_element());
        brightest.fold(1.0, f32::max)
    }
}
