//! The contents of an accessor, in whichever type the file stores them.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use draco_gltf::ComponentType::{self, F32, F64, I8, I16, U8, U16, U32};
use draco_gltf::{Import, JsonRef, PackedAttribute, PackedIndices};
use glam::DVec3;

use super::json::explain;

/// Items of equal width.
pub struct Numbers<'a> {
    bytes: Cow<'a, [u8]>,
    /// Bytes from one item to the next.
    stride: usize,
    kind: ComponentType,
    /// Numbers in an item.
    width: usize,
    count: usize,
    /// Integers stand for fractions of their type's largest value.
    is_normalized: bool,
}

impl<'a> Numbers<'a> {
    pub fn read(file: &'a Import, accessor: usize, width: usize) -> Result<Self> {
        if let Some(numbers) = Self::in_place(file, accessor, width) {
            return Ok(numbers);
        }
        let read = || {
            let data = file
                .accessor_source()
                .read_accessor(accessor)
                .map_err(explain)?;
            let kind = ComponentType::from_gltf(data.component_type.into());
            Self::new(data.bytes, kind, width, data.count, data.normalized)
        };
        read().with_context(|| format!("accessor {accessor}"))
    }

    /// A plain accessor that is in order needs no copy. The library unpacks or refuses any other.
    fn in_place(file: &'a Import, accessor: usize, width: usize) -> Option<Self> {
        let number = |item: JsonRef, key: &str| usize::try_from(item.at(key).as_u64()?).ok();
        let root = file.document().as_json();
        let accessor = root.at("accessors").at(accessor);
        let shape = *["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1)?;
        if accessor.get("sparse").is_some() || accessor.at("type").as_str() != Some(shape) {
            return None;
        }
        let kind = ComponentType::from_gltf(accessor.at("componentType").as_u64()?);
        let (kind, count) = (kind.filter(is_known)?, number(accessor, "count")?);
        let view = root.at("bufferViews").at(number(accessor, "bufferView")?);
        let size = width * kind.byte_width();
        let stride = Some(number(view, "byteStride").unwrap_or(size)).filter(|&it| it >= size)?;
        let length = count
            .checked_sub(1)?
            .checked_mul(stride)?
            .checked_add(size)?;
        let within = |bytes: &'a [u8], item: JsonRef, length: usize| {
            bytes
                .get(number(item, "byteOffset").unwrap_or(0)..)?
                .get(..length)
        };
        let buffer = file.resources.buffers.get(number(view, "buffer")?)?;
        let bytes = within(buffer, view, number(view, "byteLength")?)?;
        Some(Self {
            bytes: within(bytes, accessor, length)?.into(),
            stride,
            kind,
            width,
            count,
            is_normalized: accessor.at("normalized").as_bool() == Some(true),
        })
    }

    pub fn of_attribute(packed: &PackedAttribute, width: usize) -> Result<Self> {
        let (bytes, kind) = (packed.bytes().to_vec(), Some(packed.component_type()));
        Self::new(bytes, kind, width, packed.count(), packed.normalized())
    }

    pub fn of_indices(packed: &PackedIndices) -> Result<Self> {
        let (bytes, kind) = (packed.bytes().to_vec(), Some(packed.component_type()));
        Self::new(bytes, kind, 1, packed.count(), false)
    }

    pub fn of_vectors(vectors: impl ExactSizeIterator<Item = DVec3>) -> Self {
        let count = vectors.len();
        let numbers = vectors.flat_map(|vector| vector.to_array());
        Self {
            bytes: numbers.flat_map(f64::to_le_bytes).collect(),
            stride: size_of::<DVec3>(),
            kind: F64,
            width: 3,
            count,
            is_normalized: false,
        }
    }

    fn new(
        bytes: Vec<u8>,
        kind: Option<ComponentType>,
        width: usize,
        count: usize,
        is_normalized: bool,
    ) -> Result<Self> {
        let kind = kind.filter(is_known);
        let kind = kind.context("its componentType is not one of glTF 2.0")?;
        ensure!(
            Some(bytes.len()) == count.checked_mul(width * kind.byte_width()),
            "its type is wrong: each item must have {width} numbers"
        );
        Ok(Self {
            bytes: bytes.into(),
            stride: width * kind.byte_width(),
            kind,
            width,
            count,
            is_normalized,
        })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind, F32 | F64)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn vectors(&self) -> impl ExactSizeIterator<Item = DVec3> {
        (0..self.count).map(|item| self.get(item).into())
    }

    #[inline]
    pub fn get<const WIDTH: usize>(&self, item: usize) -> [f64; WIDTH] {
        let fractions = |values: [f64; WIDTH], largest: f64| match self.is_normalized {
            true => values.map(|value| (value / largest).max(-1.0)),
            false => values,
        };
        match self.kind {
            F32 => self.item(item, f32::from_le_bytes),
            F64 => self.item(item, f64::from_le_bytes),
            U32 => self.item(item, u32::from_le_bytes),
            I8 => fractions(self.item(item, i8::from_le_bytes), 127.0),
            U8 => fractions(self.item(item, u8::from_le_bytes), 255.0),
            I16 => fractions(self.item(item, i16::from_le_bytes), 32_767.0),
            _ => fractions(self.item(item, u16::from_le_bytes), 65_535.0),
        }
    }

    /// For items of one number.
    #[inline]
    pub fn index(&self, item: usize) -> u32 {
        let bytes = &self.bytes[item * self.stride..];
        match self.kind {
            U32 => u32::from_le_bytes(bytes.as_chunks().0[0]),
            U16 => u16::from_le_bytes(bytes.as_chunks().0[0]).into(),
            _ => self.get::<1>(item)[0] as u32,
        }
    }

    #[inline]
    fn item<const WIDTH: usize, const SIZE: usize, T: Into<f64>>(
        &self,
        item: usize,
        decode: impl Fn([u8; SIZE]) -> T,
    ) -> [f64; WIDTH] {
        let (numbers, _) = self.bytes[item * self.stride..][..WIDTH * SIZE].as_chunks();
        std::array::from_fn(|part| decode(numbers[part]).into())
    }
}

fn is_known(kind: &ComponentType) -> bool {
    matches!(kind, I8 | U8 | I16 | U16 | U32 | F32 | F64)
}
