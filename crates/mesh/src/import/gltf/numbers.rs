//! The contents of an accessor, in whichever type the file stores them.

use anyhow::{Context, Result, ensure};
use draco_gltf::ComponentType::{self, F32, F64, I8, I16, U8, U16, U32};
use draco_gltf::{Import, PackedAttribute, PackedIndices};
use glam::DVec3;

use super::json::explain;

/// Items of equal width, without gaps.
pub struct Numbers {
    bytes: Vec<u8>,
    kind: ComponentType,
    /// Numbers in an item.
    width: usize,
    count: usize,
    /// Integers stand for fractions of their type's largest value.
    is_normalized: bool,
}

impl Numbers {
    pub fn read(file: &Import, accessor: usize, width: usize) -> Result<Self> {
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
        let kind = kind.filter(|kind| matches!(kind, I8 | U8 | I16 | U16 | U32 | F32 | F64));
        let kind = kind.context("its componentType is not one of glTF 2.0")?;
        ensure!(
            Some(bytes.len()) == count.checked_mul(width * kind.byte_width()),
            "its type is wrong: each item must have {width} numbers"
        );
        Ok(Self {
            bytes,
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
        std::array::from_fn(|part| self.number(item * self.width + part))
    }

    #[inline]
    fn number(&self, index: usize) -> f64 {
        let (value, largest): (f64, f64) = match self.kind {
            F32 => return f32::from_le_bytes(self.bytes(index)).into(),
            F64 => return f64::from_le_bytes(self.bytes(index)),
            U32 => return u32::from_le_bytes(self.bytes(index)).into(),
            I8 => (i8::from_le_bytes(self.bytes(index)).into(), 127.0),
            U8 => (u8::from_le_bytes(self.bytes(index)).into(), 255.0),
            I16 => (i16::from_le_bytes(self.bytes(index)).into(), 32_767.0),
            _ => (u16::from_le_bytes(self.bytes(index)).into(), 65_535.0),
        };
        match self.is_normalized {
            true => (value / largest).max(-1.0),
            false => value,
        }
    }

    fn bytes<const SIZE: usize>(&self, index: usize) -> [u8; SIZE] {
        self.bytes.as_chunks().0[index]
    }
}
