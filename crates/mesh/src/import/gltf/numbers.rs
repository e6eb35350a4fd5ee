//! The contents of an accessor, in whichever type the file stores them.

use anyhow::{Context, Result, bail, ensure};
use draco_gltf::{ComponentType, Import, PackedAttribute, PackedIndices};

use super::explain;

/// Items of equal width, without gaps.
pub struct Numbers {
    bytes: Vec<u8>,
    kind: Kind,
    /// Numbers in an item.
    width: usize,
    count: usize,
    /// Integers stand for fractions of their type's largest value.
    is_normalized: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
    F64,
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

    fn new(
        bytes: Vec<u8>,
        kind: Option<ComponentType>,
        width: usize,
        count: usize,
        is_normalized: bool,
    ) -> Result<Self> {
        let (kind, size) = match kind {
            Some(ComponentType::I8) => (Kind::I8, 1),
            Some(ComponentType::U8) => (Kind::U8, 1),
            Some(ComponentType::I16) => (Kind::I16, 2),
            Some(ComponentType::U16) => (Kind::U16, 2),
            Some(ComponentType::U32) => (Kind::U32, 4),
            Some(ComponentType::F32) => (Kind::F32, 4),
            Some(ComponentType::F64) => (Kind::F64, 8),
            _ => bail!("its componentType is not one of glTF 2.0"),
        };
        ensure!(
            Some(bytes.len()) == count.checked_mul(width * size),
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

    #[inline]
    pub fn get<const WIDTH: usize>(&self, item: usize) -> [f64; WIDTH] {
        std::array::from_fn(|part| self.number(item * self.width + part))
    }

    #[inline]
    fn number(&self, index: usize) -> f64 {
        let (value, largest): (f64, f64) = match self.kind {
            Kind::F32 => return f32::from_le_bytes(self.bytes(index)).into(),
            Kind::F64 => return f64::from_le_bytes(self.bytes(index)),
            Kind::U32 => return u32::from_le_bytes(self.bytes(index)).into(),
            Kind::I8 => (i8::from_le_bytes(self.bytes(index)).into(), i8::MAX.into()),
            Kind::U8 => (u8::from_le_bytes(self.bytes(index)).into(), u8::MAX.into()),
            Kind::I16 => (
                i16::from_le_bytes(self.bytes(index)).into(),
                i16::MAX.into(),
            ),
            Kind::U16 => (
                u16::from_le_bytes(self.bytes(index)).into(),
                u16::MAX.into(),
            ),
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
