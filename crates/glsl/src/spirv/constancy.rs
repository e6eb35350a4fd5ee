//! Finds the variables and parameters that only ever hold one large constant.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Op, StorageClass, Word};

use super::{Module, id_at, ids};

/// A constant of up to this many numbers costs a driver little.
const SMALL: u32 = 64;
/// Mesa unrolls a loop over an array of up to this length, and folds the elements into the code.
/// That runs far faster than lookups do.
const UNROLLED_LENGTH: u32 = 32;
/// With more numbers than this, a constant is large whatever its shape.
const MOST_FOLDED: u32 = 256;

/// A longer chain of copies is not followed.
const LONGEST_CHAIN: u32 = 256;

#[derive(Default)]
struct Copies {
    /// For each variable, parameter and loaded value, all that is copied into it whole.
    origins: HashMap<Word, Vec<Word>>,
    /// The variables and parameters that are written in any other way.
    changed: HashSet<Word>,
    /// For the variable that shaderc makes for an argument, the parameter.
    parameters: HashMap<Word, Word>,
    /// The answers so far.
    constants: HashMap<Word, Option<Word>>,
}

impl Module {
    /// The variables and parameters that are tables, each with its constant. A table is large, never
    /// changes, and is indexed at run time.
    pub fn tables(&self) -> HashMap<Word, Word> {
        let is_large = |id| {
            let ty = self.type_of(id);
            let most = if self.longest_array(ty) > UNROLLED_LENGTH {
                SMALL
            } else {
                MOST_FOLDED
            };
            self.scalars(ty) > most
        };
        if !self
            .all(Op::ConstantComposite)
            .filter_map(|it| it.result_id)
            .any(is_large)
        {
            return HashMap::new();
        }
        let mut copies = Copies::of(self);
        let pointers = copies.origins.keys().filter(|&&id| {
            matches!(
                self.storage_class(id),
                Some(StorageClass::Function | StorageClass::Private)
            )
        });
        let mut tables = HashMap::new();
        for pointer in Vec::from_iter(pointers.copied()) {
            // An argument must keep its value unless the parameter can do without it.
            let user = copies.parameters.get(&pointer).copied().unwrap_or(pointer);
            let constant = copies.constant_in(self, user, 0).filter(|&id| is_large(id));
            tables.extend(constant.map(|constant| (pointer, constant)));
        }
        let indexed: HashSet<Word> = self
            .all(Op::AccessChain)
            .filter(|chain| {
                ids(chain)
                    .skip(1)
                    .any(|index| self.constant(index).is_none())
            })
            .filter_map(|chain| tables.get(&self.variable_behind(id_at(chain, 0))).copied())
            .collect();
        tables.retain(|_, constant| indexed.contains(constant));
        tables
    }
}

impl Copies {
    fn of(module: &Module) -> Self {
        let mut copies = Self::default();
        for instruction in module.code() {
            let operands = Vec::from_iter(ids(instruction));
            let id = instruction.result_id.unwrap_or_default();
            match (instruction.class.opcode, &operands[..]) {
                (Op::Variable | Op::Load, &[origin]) => copies.add(id, origin),
                (Op::Store, &[pointer, value]) if module.op(pointer) == Op::Variable => {
                    copies.add(pointer, value)
                }
                (Op::FunctionCall, [callee, arguments @ ..]) => {
                    let parameters = module
                        .function(*callee)
                        .iter()
                        .filter(|it| it.class.opcode == Op::FunctionParameter);
                    for (parameter, &argument) in
                        parameters.filter_map(|it| it.result_id).zip(arguments)
                    {
                        copies.add(parameter, argument);
                        copies.parameters.insert(argument, parameter);
                    }
                }
                (Op::AccessChain, _) => {}
                _ => {
                    let pointers = operands
                        .into_iter()
                        .filter(|&id| module.storage_class(id).is_some());
                    copies
                        .changed
                        .extend(pointers.map(|id| module.variable_behind(id)));
                }
            }
        }
        copies
    }

    fn add(&mut self, copy: Word, origin: Word) {
        self.origins.entry(copy).or_default().push(origin);
    }

    fn constant_in(&mut self, module: &Module, id: Word, depth: u32) -> Option<Word> {
        if let Some(&known) = self.constants.get(&id) {
            return known;
        }
        let is_unknown = match module.op(id) {
            Op::ConstantComposite => return Some(id),
            // After a call, an argument holds what the function left there.
            Op::Load => self
                .parameters
                .contains_key(&id_at(module.definition(id), 0)),
            _ => self.changed.contains(&id),
        };
        if is_unknown || depth > LONGEST_CHAIN {
            return None;
        }
        // A circle of copies ends at this.
        self.constants.insert(id, None);
        let mut constant = None;
        for origin in self.origins.get(&id)?.clone() {
            let found = self.constant_in(module, origin, depth + 1)?;
            if *constant.get_or_insert(found) != found {
                return None;
            }
        }
        self.constants.insert(id, constant);
        constant
    }
}
