//! Finds the variables that may be read before they have been given a value.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Op, StorageClass, Word};

use super::{Module, id_at, ids};

/// What a call does with global variables.
#[derive(Default)]
struct Effect {
    /// It may use these before it has set them.
    needs: HashSet<Word>,
    /// It always sets the whole of these.
    sets: HashSet<Word>,
}

struct Search<'a> {
    module: &'a Module,
    effects: HashMap<Word, Effect>,
    unset: HashSet<Word>,
}

/// Locals, globals and outputs. An output counts as read when `main` ends.
pub fn variables(module: &Module) -> HashSet<Word> {
    let mut search = Search {
        module,
        effects: HashMap::new(),
        unset: HashSet::new(),
    };
    search.visit(module.main());
    let Effect { needs, sets } = &search.effects[&module.main()];
    let unfinished = module.globals().filter(|it| {
        it.class == StorageClass::Output && module.is_used(it.id) && !sets.contains(&it.id)
    });
    search.unset.extend(unfinished.map(|output| output.id));
    search.unset.extend(needs);
    search.unset
}

/// How far a walk through one function has come. shaderc writes each block after all that lead to
/// it, but for the way back in a loop.
#[derive(Default)]
struct Walk {
    /// The blocks that every path to here goes through, as the rising positions of their labels.
    dominators: Vec<usize>,
    /// For each label, the first block that branches to it.
    sources: HashMap<Word, usize>,
    /// For each variable, a block that sets the whole of it.
    set_in: HashMap<Word, usize>,
}

impl Walk {
    fn block(&self) -> usize {
        self.dominators.last().copied().unwrap_or(0)
    }

    fn enter(&mut self, label: Word, position: usize) {
        if let Some(&source) = self.sources.get(&label) {
            let kept = self.dominators.partition_point(|&block| block <= source);
            self.dominators.truncate(kept);
        }
        self.dominators.push(position);
    }

    fn is_set(&self, variable: Word) -> bool {
        self.set_in
            .get(&variable)
            .is_some_and(|block| self.dominators.binary_search(block).is_ok())
    }

    fn set(&mut self, variable: Word) {
        if !self.is_set(variable) {
            self.set_in.insert(variable, self.block());
        }
    }
}

impl Search<'_> {
    /// The limit on the depth of calls bounds this recursion.
    fn visit(&mut self, function: Word) {
        if self.effects.contains_key(&function) {
            return;
        }
        let module = self.module;
        let (mut walk, mut needs) = (Walk::default(), HashSet::new());
        let mut sets: Option<HashSet<Word>> = None;
        for (position, instruction) in module.function(function).iter().enumerate() {
            let (mut used, mut assigned) = (Vec::from_iter(ids(instruction)), Vec::new());
            let id = instruction.result_id.unwrap_or_default();
            match instruction.class.opcode {
                Op::Label => walk.enter(id, position),
                Op::Branch | Op::BranchConditional | Op::Switch => {
                    let block = walk.block();
                    for target in ids(instruction) {
                        walk.sources.entry(target).or_insert(block);
                    }
                }
                // Its operand is an initializer.
                Op::Variable if !used.is_empty() => assigned.push(id),
                Op::Store => assigned.push(used.remove(0)),
                Op::FunctionCall => {
                    let callee = id_at(instruction, 0);
                    self.visit(callee);
                    used.extend(&self.effects[&callee].needs);
                    assigned.extend(&self.effects[&callee].sets);
                }
                Op::Return | Op::ReturnValue => {
                    let globals = || {
                        walk.set_in
                            .keys()
                            .copied()
                            .filter(|&id| self.is_global(id))
                            .collect()
                    };
                    sets.get_or_insert_with(globals)
                        .retain(|&id| walk.is_set(id));
                }
                _ => {}
            }
            for variable in used {
                if module.op(variable) != Op::Variable || walk.is_set(variable) {
                    continue;
                }
                if self.is_global(variable) {
                    needs.insert(variable);
                } else if module.storage_class(variable) == Some(StorageClass::Function) {
                    self.unset.insert(variable);
                }
            }
            assigned.into_iter().for_each(|variable| walk.set(variable));
        }
        let sets = sets.unwrap_or_default();
        self.effects.insert(function, Effect { needs, sets });
    }

    fn is_global(&self, id: Word) -> bool {
        self.module.op(id) == Op::Variable
            && matches!(
                self.module.storage_class(id),
                Some(StorageClass::Private | StorageClass::Output)
            )
    }
}
