//! A bound on how often a shader's loops go round, where all of them count between constants.

use rspirv::dr::Instruction;
use rspirv::spirv::{Op, StorageClass, Word};

use super::{Module, id_at, ids};

/// A counter that stays below this neither overflows nor outgrows a float's whole numbers.
const LARGEST_COUNTER: f64 = 1e6;

impl Module {
    /// Whether the loops of one invocation are sure to make at most `limit` rounds between them.
    pub fn loops_end_within(&self, limit: u32) -> bool {
        rounds_in(self, self.main()).is_some_and(|rounds| rounds <= limit.into())
    }
}

fn rounds_in(module: &Module, function: Word) -> Option<f64> {
    let code = module.function(function);
    // For each open loop, the label that follows it and how often its body may run in all.
    let mut open: Vec<(Word, f64)> = Vec::new();
    let mut total = 0.0;
    for (index, instruction) in code.iter().enumerate() {
        let times = open.last().map_or(1.0, |&(_, times)| times);
        match instruction.class.opcode {
            Op::LoopMerge => {
                let times = times * rounds_of_loop(module, code, index)?;
                open.push((id_at(instruction, 0), times));
                total += times;
            }
            Op::Label => drop(open.pop_if(|(end, _)| Some(*end) == instruction.result_id)),
            Op::FunctionCall => total += times * rounds_in(module, id_at(instruction, 0))?,
            _ => {}
        }
    }
    Some(total)
}

/// For what shaderc makes of `for (T i = START; i < END; i += STEP)`, if nothing else changes `i`.
fn rounds_of_loop(module: &Module, code: &[Instruction], merge: usize) -> Option<f64> {
    let after = id_at(&code[merge], 0);
    let len = (code[merge..].iter()).position(|it| it.result_id == Some(after))?;
    let [
        set,
        _,
        _,
        _,
        _,
        _,
        read,
        compare,
        branch,
        body @ ..,
        reread,
        add,
        write,
        _,
    ] = &code[merge.checked_sub(3)?..merge + len]
    else {
        return None;
    };
    let is = |it: &Instruction, op, first| it.class.opcode == op && ids(it).next() == first;
    let counter = ids(set).next();
    let (number, addition): (fn(u32) -> f64, _) = match compare.class.opcode {
        Op::SLessThan | Op::SLessThanEqual => (|bits| bits.cast_signed().into(), Op::IAdd),
        Op::ULessThan | Op::ULessThanEqual => (f64::from, Op::IAdd),
        Op::FOrdLessThan | Op::FOrdLessThanEqual => (|bits| f32::from_bits(bits).into(), Op::FAdd),
        _ => return None,
    };
    let changes_counter =
        |it: &Instruction| it.class.opcode != Op::Load && ids(it).any(|id| Some(id) == counter);
    let is_counted = is(set, Op::Store, counter)
        && module.op(counter?) == Op::Variable
        && module.storage_class(counter?) == Some(StorageClass::Function)
        && is(read, Op::Load, counter)
        && ids(compare).next() == read.result_id
        && is(branch, Op::BranchConditional, compare.result_id)
        && id_at(branch, 2) == after
        && !body.iter().any(changes_counter)
        && is(reread, Op::Load, counter)
        && is(add, addition, reread.result_id)
        && is(write, Op::Store, counter)
        && Some(id_at(write, 1)) == add.result_id;
    if !is_counted {
        return None;
    }
    let constant = |it| module.constant(id_at(it, 1)).map(number);
    let (start, end, step) = (constant(set)?, constant(compare)?, constant(add)?);
    // Counted from zero, so that a step too small to change a large float gives a large bound.
    let distance = start.abs() + end.abs();
    // The driver takes a subnormal step for zero.
    (step >= f32::MIN_POSITIVE.into() && distance + step < LARGEST_COUNTER)
        .then(|| distance / step + 2.0)
}
