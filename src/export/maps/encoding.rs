//! A material's maps as PNG files, or as a glTF material.

use std::io::Write;

use anyhow::Result;
use glam::{Vec3, Vec4};
use png::{BitDepth, ColorType};
use rayon::prelude::*;

use super::sheet::{Maps, Texel};
use crate::export::flat;
use crate::mesh::write::gltf::Material;
use crate::texels::{Content, encode_srgba, sixteen_bits, srgb_to_linear};

const FLAT_NORMAL: [u8; 3] = [128, 128, 255];

/// One of a material's files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    BaseColor,
    Normal,
    Orm,
    Height,
    Emission,
}

impl Map {
    pub const ALL: [Self; 5] = [
        Self::BaseColor,
        Self::Normal,
        Self::Orm,
        Self::Height,
        Self::Emission,
    ];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::BaseColor => "base_color.png",
            Self::Normal => "normal.png",
            Self::Orm => "orm.png",
            Self::Height => "height.png",
            Self::Emission => "emission.png",
        }
    }

    /// Its file, if `material` has it as a map.
    pub fn png_in(self, material: &Material) -> Option<&[u8]> {
        match self {
            Self::BaseColor => material.base_color_map.as_deref(),
            Self::Normal => material.normal_map.as_deref(),
            Self::Orm => material.orm_map.as_deref(),
            Self::Height => None,
            Self::Emission => material.emission_map.as_deref(),
        }
    }
}

impl Maps {
    /// Heights are stretched from black to white. If they are all one, they are grey.
    pub fn write_png(&self, map: Map, file: &mut impl Write) -> Result<()> {
        let (colors, data) = (Content::Color, Content::Data);
        match map {
            Map::BaseColor if self.texels.iter().any(|it| it.base_color[3] < u8::MAX) => {
                self.rows(file, colors, &self.texels, |it| it.base_color)
            }
            Map::BaseColor => self.rows(file, colors, &self.texels, |it| rgb(it.base_color)),
            Map::Normal => self.rows(file, data, &self.texels, |it| it.normal),
            Map::Orm => self.rows(file, data, &self.texels, |it| it.orm),
            Map::Height => {
                let [low, high] = self.height_range();
                let level = |height| {
                    if high > low {
                        (height - low) / (high - low)
                    } else {
                        0.5
                    }
                };
                self.rows(file, data, &self.texels, |it| {
                    sixteen_bits(level(it.height)).to_be_bytes()
                })
            }
            Map::Emission => {
                let strength = self.emission_strength();
                self.rows(file, colors, &self.emission, |it| {
                    rgb(encode_srgba((it.light() / strength).extend(1.0).into()))
                })
            }
        }
    }

    /// Two bytes a pixel are one grey of 16 bits.
    fn rows<T, const BYTES: usize>(
        &self,
        file: &mut impl Write,
        content: Content,
        texels: &[T],
        pixel: impl Fn(&T) -> [u8; BYTES],
    ) -> Result<()> {
        let (color, depth) = match BYTES {
            2 => (ColorType::Grayscale, BitDepth::Sixteen),
            3 => (ColorType::Rgb, BitDepth::Eight),
            _ => (ColorType::Rgba, BitDepth::Eight),
        };
        let size = self.size.map(|side| side as u32);
        let mut png = flat::start_png(file, size, color, depth, content)?;
        let mut stream = png.stream_writer_with_size(1 << 20)?;
        let mut row = Vec::new();
        for texels in texels.chunks(self.size[0]) {
            row.clear();
            row.extend(texels.iter().map(&pixel));
            stream.write_all(row.as_flattened())?;
        }
        stream.finish()?;
        Ok(png.finish()?)
    }

    /// A map of one value all over becomes a factor. glTF has no map for the heights.
    pub fn to_material(&self) -> Result<Material> {
        let first = self.texels[0];
        let varies =
            |part: fn(&Texel) -> [u8; 3]| self.texels.iter().any(|it| part(it) != part(&first));
        let is_needed = |map| match map {
            Map::BaseColor => self
                .texels
                .iter()
                .any(|it| it.base_color != first.base_color),
            Map::Normal => first.normal != FLAT_NORMAL || varies(|it| it.normal),
            Map::Orm => first.orm[0] < u8::MAX || varies(|it| it.orm),
            Map::Emission => !self.emission.is_empty(),
            Map::Height => false,
        };
        let encode = |map| {
            let mut png = Vec::new();
            self.write_png(map, &mut png).map(|()| png)
        };
        let pngs = Map::ALL
            .into_par_iter()
            .map(|map| is_needed(map).then(|| encode(map)).transpose());
        let mut pngs: Vec<Option<Vec<u8>>> = pngs.collect::<Result<_>>()?;
        let mut take = |map: Map| pngs[map as usize].take();

        let coats = self.texels.iter().map(|it| u64::from(it.clear_coat));
        let mut material = Material {
            base_color_map: take(Map::BaseColor),
            normal_map: take(Map::Normal),
            orm_map: take(Map::Orm),
            emission_map: take(Map::Emission),
            metallic: 1.0,
            clear_coat: coats.sum::<u64>() as f32 / self.texels.len() as f32 / 255.0,
            ..Material::default()
        };
        let fraction = |level: u8| f32::from(level) / 255.0;
        if material.base_color_map.is_none() {
            let color = Vec4::from(first.base_color.map(fraction));
            material.base_color = color.truncate().map(srgb_to_linear).extend(color.w);
        }
        if material.orm_map.is_none() {
            material.roughness = fraction(first.orm[1]);
            material.metallic = fraction(first.orm[2]);
        }
        if material.emission_map.is_some() {
            material.emission = Vec3::splat(self.emission_strength());
        }
        Ok(material)
    }
}

fn rgb([r, g, b, _]: [u8; 4]) -> [u8; 3] {
    [r, g, b]
}
