//! An estimate of each instruction's work, in units of one float addition.

use rspirv::dr::Instruction;
use rspirv::dr::Operand;
use rspirv::spirv::{Dim, GlslStd450Op, Op, StorageClass, Word};

use super::operation::glsl_function;
use crate::spirv::{Module, id_at, ids};

/// What runs the shaders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Processor {
    Gpu,
    /// It has no units for sines or for filtering.
    Cpu,
}

/// For one number.
struct Prices {
    division: u32,
    root: u32,
    sine: u32,
    exponential: u32,
    logarithm: u32,
    whole_product: u32,
    whole_division: u32,
    /// An element of a buffer, or of an array at an index that is known only at run time.
    gather: u32,
    /// These two are for a whole texel of a 2D image.
    fetch: u32,
    sample: u32,
    branch: u32,
    round: u32,
}

/// The usual rates: special functions take four times an addition, and a texel is in the cache.
const GPU: Prices = Prices {
    division: 5,
    root: 4,
    sine: 5,
    exponential: 4,
    logarithm: 4,
    whole_product: 4,
    whole_division: 30,
    gather: 4,
    fetch: 16,
    sample: 16,
    branch: 2,
    round: 2,
};

/// Fitted to lavapipe with AVX2.
const CPU: Prices = Prices {
    division: 5,
    root: 6,
    sine: 28,
    exponential: 16,
    logarithm: 24,
    whole_product: 2,
    whole_division: 50,
    gather: 30,
    fetch: 60,
    sample: 180,
    branch: 3,
    round: 8,
};

impl Processor {
    pub(super) fn work(self, module: &Module, instruction: &Instruction) -> u32 {
        let prices = match self {
            Self::Gpu => &GPU,
            Self::Cpu => &CPU,
        };
        let width = |id: Word| module.scalars(module.value_type(id));
        let result = instruction.result_type.map_or(0, |ty| module.scalars(ty));
        let operand = |index| width(id_at(instruction, index));
        if let Some(function) = glsl_function(module, instruction) {
            return prices.of_function(function, operand(2).max(result));
        }
        let is_by_constant = || module.op(id_at(instruction, 1)).is_constant();
        let name = instruction.class.opname;
        match instruction.class.opcode {
            Op::Load | Op::Store if is_gathered(module, id_at(instruction, 0)) => {
                prices.gather.saturating_mul(operand(0))
            }
            Op::FDiv => result * prices.division,
            Op::FMod | Op::FRem => result * (prices.division + 3),
            Op::IMul => result * prices.whole_product,
            Op::SDiv | Op::UDiv | Op::SMod | Op::UMod | Op::SRem if is_by_constant() => 6 * result,
            Op::SDiv | Op::UDiv | Op::SMod | Op::UMod | Op::SRem => result * prices.whole_division,
            Op::Dot => 2 * operand(0) - 1,
            Op::MatrixTimesVector => 2 * operand(0) - result,
            Op::VectorTimesMatrix => 2 * operand(1) - result,
            Op::MatrixTimesMatrix => 2 * result * operand(0).isqrt(),
            Op::Any | Op::All | Op::VectorExtractDynamic => operand(0),
            Op::SelectionMerge => prices.branch,
            Op::LoopMerge => prices.round,
            Op::ImageFetch | Op::ImageRead | Op::ImageWrite => prices.fetch,
            _ if name.starts_with("ImageSample") || name.ends_with("Gather") => {
                prices.sample * if is_flat(module, instruction) { 1 } else { 2 }
            }
            _ if name.starts_with("Atomic") => 4 * prices.gather,
            _ if name.starts_with("DPd") || name.starts_with("Fwidth") => 3 * result,
            op if is_free(op) => 0,
            _ => result,
        }
    }
}

impl Prices {
    /// With vectors of `rows` numbers.
    fn of_function(&self, function: GlslStd450Op, rows: u32) -> u32 {
        use GlslStd450Op::*;
        let length = 2 * rows - 1 + self.root;
        let each = match function {
            Length => return length,
            Distance => return rows + length,
            Normalize => return length + self.division + rows,
            Refract => return 5 * rows + 6 + self.root,
            Sin | Cos => self.sine,
            Tan => 2 * self.sine + self.division,
            Asin | Acos => 12 + self.root,
            Atan => 20 + self.division,
            Atan2 => 28 + 2 * self.division,
            Exp | Exp2 => self.exponential + 1,
            Log | Log2 => self.logarithm + 1,
            Pow => self.exponential + self.logarithm + 1,
            Sinh | Cosh | Tanh => 2 * self.exponential + self.division + 4,
            Asinh | Acosh | Atanh => self.logarithm + self.root + 5,
            Sqrt => self.root,
            InverseSqrt => self.root + self.division,
            SmoothStep => 8 + self.division,
            MatrixInverse => 8,
            FMix | Cross | Reflect | FaceForward | Determinant | FSign | SSign => 3,
            Fract | FClamp | SClamp | UClamp | Step | Fma | Modf | ModfStruct => 2,
            _ => 1,
        };
        rows * each
    }
}

/// What only names values or moves them about, which registers make needless.
fn is_free(op: Op) -> bool {
    matches!(
        op,
        Op::AccessChain
            | Op::Bitcast
            | Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CopyLogical
            | Op::CopyObject
            | Op::FNegate
            | Op::Function
            | Op::FunctionCall
            | Op::FunctionParameter
            | Op::Image
            | Op::Load
            | Op::Phi
            | Op::Transpose
            | Op::Undef
            | Op::Variable
            | Op::VectorShuffle
    )
}

fn is_gathered(module: &Module, pointer: Word) -> bool {
    let chain = module.definition(pointer);
    let is_indexed = chain.class.opcode == Op::AccessChain
        && ids(chain).skip(1).any(|it| module.constant(it).is_none());
    is_indexed || module.storage_class(pointer) == Some(StorageClass::StorageBuffer)
}

fn is_flat(module: &Module, sample: &Instruction) -> bool {
    let image = module.part(module.type_of(id_at(sample, 0)), 0);
    (module.definition(image).operands).contains(&Operand::Dim(Dim::Dim2D))
}
