//! Questions about SPIR-V's types.

use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{Op, StorageClass, Word};

use super::{Module, ids};
use crate::{Scalar, Type};

impl Module {
    pub fn op(&self, id: Word) -> Op {
        self.definition(id).class.opcode
    }

    pub fn type_of(&self, value: Word) -> Word {
        self.definition(value).result_type.unwrap_or_default()
    }

    pub fn pointee(&self, pointer_type: Word) -> Word {
        self.definition(pointer_type).operands[1].unwrap_id_ref()
    }

    /// That of a value, or of what a pointer points to.
    pub fn value_type(&self, id: Word) -> Word {
        match self.storage_class(id) {
            Some(_) => self.pointee(self.type_of(id)),
            None => self.type_of(id),
        }
    }

    /// What a variable or a parameter points into. A plain value points nowhere.
    pub fn storage_class(&self, id: Word) -> Option<StorageClass> {
        let ty = self.instructions[self.find(id)?].result_type?;
        match self.definition(ty).operands.first()? {
            Operand::StorageClass(class) => Some(*class),
            _ => None,
        }
    }

    /// The types of a struct's members, with their indices. Any other type has none.
    pub fn members(&self, ty: Word) -> impl Iterator<Item = (u32, Word)> {
        let is_struct = self.op(ty) == Op::TypeStruct;
        (0..).zip(ids(self.definition(ty)).filter(move |_| is_struct))
    }

    /// The element type and the length of an array, a matrix or a vector.
    pub fn elements(&self, ty: Word) -> Option<(Word, u32)> {
        match (self.op(ty), &self.definition(ty).operands[..]) {
            (Op::TypeArray, &[IdRef(element), IdRef(length)]) => {
                Some((element, self.constant(length).unwrap_or(u32::MAX)))
            }
            (Op::TypeMatrix | Op::TypeVector, &[IdRef(element), LiteralBit32(length)]) => {
                Some((element, length))
            }
            _ => None,
        }
    }

    /// The type of a struct's member, or of any element of anything else.
    pub fn part(&self, ty: Word, member: u32) -> Word {
        let operand = if self.op(ty) == Op::TypeStruct {
            member as usize
        } else {
            0
        };
        self.definition(ty).operands[operand].unwrap_id_ref()
    }

    /// The scalar type of a vector, or a scalar type itself.
    pub fn component(&self, ty: Word) -> Word {
        self.elements(ty).map_or(ty, |(scalar, _)| scalar)
    }

    /// How many numbers and booleans a value has.
    pub fn scalars(&self, ty: Word) -> u32 {
        match (self.op(ty), self.elements(ty)) {
            (_, Some((element, length))) => self.scalars(element).saturating_mul(length),
            (Op::TypeStruct, _) => self
                .members(ty)
                .map(|(_, member)| self.scalars(member))
                .fold(0, u32::saturating_add),
            _ => 1,
        }
    }

    /// The most elements in any one dimension of a type, or of its members.
    pub fn longest_array(&self, ty: Word) -> u32 {
        match self.elements(ty) {
            Some((element, length)) => length.max(self.longest_array(element)),
            None => self
                .members(ty)
                .map(|(_, member)| self.longest_array(member))
                .max()
                .unwrap_or(0),
        }
    }

    /// `ty` as a scalar, vector or matrix of 32-bit numbers, if it is one.
    pub fn plain_type(&self, ty: Word) -> Option<Type> {
        let scalar = match (self.op(ty), &self.definition(ty).operands[..]) {
            (Op::TypeBool, _) => Scalar::Bool,
            (Op::TypeFloat, [LiteralBit32(32)]) => Scalar::Float,
            (Op::TypeInt, [LiteralBit32(32), LiteralBit32(0)]) => Scalar::Uint,
            (Op::TypeInt, [LiteralBit32(32), _]) => Scalar::Int,
            (Op::TypeVector, &[IdRef(component), LiteralBit32(rows)]) => {
                return Some(Type {
                    rows: rows as u8,
                    ..self.plain_type(component)?
                });
            }
            (Op::TypeMatrix, &[IdRef(column), LiteralBit32(columns)]) => {
                return Some(Type {
                    columns: columns as u8,
                    ..self.plain_type(column)?
                });
            }
            _ => return None,
        };
        Some(Type {
            scalar,
            rows: 1,
            columns: 1,
        })
    }

    /// The bytes of a variable under std430's rules, which is the most that a driver may use.
    pub fn size(&self, ty: Word) -> u64 {
        self.size_and_alignment(ty).0
    }

    fn size_and_alignment(&self, ty: Word) -> (u64, u64) {
        let aligned =
            |size: u64, alignment| size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
        match (self.op(ty), self.elements(ty)) {
            (Op::TypeVector, Some((_, length))) => {
                let size = 4 * u64::from(length);
                (size, size.next_power_of_two())
            }
            (_, Some((element, length))) => {
                let (size, alignment) = self.size_and_alignment(element);
                (
                    aligned(size, alignment).saturating_mul(length.into()),
                    alignment,
                )
            }
            (Op::TypeStruct, _) => self.members(ty).fold((0, 4), |(end, widest), (_, member)| {
                let (size, alignment) = self.size_and_alignment(member);
                (
                    aligned(end, alignment).saturating_add(size),
                    widest.max(alignment),
                )
            }),
            _ => (4, 4),
        }
    }

    pub fn contains_array(&self, ty: Word) -> bool {
        self.op(ty) == Op::TypeArray
            || self
                .members(ty)
                .any(|(_, member)| self.contains_array(member))
    }
}
