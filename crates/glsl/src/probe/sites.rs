//! The places where a shader does something that its source shows, with the names that it has there.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralBit32, LiteralExtInstInteger};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::harness::loads_zero_marker;
use super::outline::{HOST_PREFIX, Outline};
use super::value::Layout;
use crate::Line;
use crate::spirv::{DISCARDS, Module, id_at, ids};

pub const COMPONENTS: [char; 4] = ['x', 'y', 'z', 'w'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepKind {
    Assignment,
    /// Its name is `return`.
    Return,
    /// What a parameter starts with. Its line is the function's first.
    Argument,
    /// What an `if` or a `switch` tested.
    Condition,
    /// `break`, `continue`, `discard`, or a `return` with no value.
    Jump,
}

/// All that is to be noted before one instruction.
pub struct Site {
    pub index: usize,
    pub role: Role,
    /// `None` for `main` and the host's functions, which are the root of a trace.
    pub function: Option<Callee>,
    pub loops: Arc<[usize]>,
    pub line: Line,
    pub items: Vec<Item>,
}

#[derive(Clone)]
pub enum Role {
    Steps,
    /// Its items are the arguments.
    Call(Callee),
    /// The start of a round of the loop whose `OpLoopMerge` this is.
    Round,
}

#[derive(Clone)]
pub struct Callee {
    pub number: usize,
    pub name: Arc<str>,
    pub line: Line,
}

pub struct Item {
    pub kind: StepKind,
    pub line: Line,
    pub function: Arc<str>,
    /// With `[]` for each of `indices`.
    pub name: Arc<str>,
    /// Those that are known only at run time.
    pub indices: Vec<Operand>,
    pub value: Option<Operand>,
}

/// A value of the shader's, or a pointer to one.
pub struct Operand {
    pub id: Word,
    pub layout: Layout,
}

/// What a pointer points to, as the source would write it.
struct Target {
    variable: Word,
    name: String,
    indices: Vec<Word>,
}

struct Finder<'a> {
    outline: &'a Outline<'a>,
    module: &'a Module,
    /// shaderc's copies of arguments, each with the value that goes in.
    arguments: HashMap<Word, Option<Word>>,
    /// The stores that are a later part of an assignment to a swizzle.
    merged: HashSet<usize>,
    /// The labels that a `break` leads to.
    exits: HashSet<Word>,
}

/// In the order of the instructions.
pub fn find(outline: &Outline) -> Vec<Site> {
    let module = &outline.module;
    let arguments = module.all(Op::FunctionCall).flat_map(|it| ids(it).skip(1));
    let copies = arguments.filter(|&id| module.name(id, None) == "param");
    let mut finder = Finder {
        outline,
        module,
        arguments: copies.map(|id| (id, None)).collect(),
        merged: HashSet::new(),
        exits: HashSet::new(),
    };
    let code = outline.code();
    code.filter_map(|(index, it)| finder.site(index, it))
        .collect()
}

impl Operand {
    pub fn new(module: &Module, id: Word) -> Option<Self> {
        let layout = Layout::of(module, module.value_type(id))?;
        Some(Self { id, layout })
    }
}

impl Site {
    pub fn new(outline: &Outline, index: usize, role: Role, items: Vec<Item>) -> Self {
        let spot = &outline.spots[index];
        let function = outline.function_at(index);
        let is_root = function.is_hosts || function.id == outline.module.main();
        Self {
            index,
            role,
            function: (!is_root).then(|| Callee::new(outline, spot.function)),
            loops: spot.loops.clone(),
            line: outline.line(spot.line),
            items,
        }
    }
}

impl Callee {
    fn new(outline: &Outline, number: usize) -> Self {
        let function = &outline.functions[number];
        Self {
            number,
            name: function.name.clone(),
            line: outline.line(function.line),
        }
    }
}

impl Item {
    /// At the line of the instruction `index`.
    pub fn new(
        outline: &Outline,
        index: usize,
        kind: StepKind,
        name: &str,
        value: Option<Word>,
    ) -> Self {
        Self {
            kind,
            line: outline.line(outline.spots[index].line),
            function: outline.function_at(index).name.clone(),
            name: name.into(),
            indices: Vec::new(),
            value: value.and_then(|id| Operand::new(&outline.module, id)),
        }
    }
}

impl Finder<'_> {
    fn site(&mut self, index: usize, instruction: &Instruction) -> Option<Site> {
        let outline = self.outline;
        let op = instruction.class.opcode;
        if op == Op::Store
            && let Some(argument) = self.arguments.get_mut(&id_at(instruction, 0))
        {
            *argument = Some(id_at(instruction, 1));
            return None;
        }
        if op == Op::FunctionCall {
            return self.call(index, instruction);
        }
        if !outline.is_users(index) {
            return None;
        }
        let mut at = index;
        let item = match op {
            Op::LoopMerge => {
                self.exits.insert(id_at(instruction, 0));
                return Some(Site::new(outline, index, Role::Round, Vec::new()));
            }
            Op::Store => self.store(index, instruction)?,
            Op::ImageWrite => self.image_store(index, instruction),
            Op::ExtInst => {
                let pointer = modf_pointer(instruction)?;
                at = self.following(index).next()?.0;
                self.assignment(index, self.target(pointer)?, pointer)
            }
            Op::ReturnValue => {
                let value = id_at(instruction, 0);
                self.statement(index, StepKind::Return, "return", Some(value))
            }
            Op::SelectionMerge => self.condition(index, instruction)?,
            _ => self.statement(index, StepKind::Jump, self.jump(index, instruction)?, None),
        };
        Some(Site::new(outline, at, Role::Steps, vec![item]))
    }

    fn call(&self, index: usize, call: &Instruction) -> Option<Site> {
        let outline = self.outline;
        let number = outline.callee(call);
        if outline.functions[number].is_hosts {
            return None;
        }
        let callee = Callee::new(outline, number);
        let argument = |(parameter, argument): (Word, Word)| {
            let value = self
                .arguments
                .get(&argument)
                .unwrap_or(&Some(argument))
                .as_ref()
                .copied()?;
            let name = self.module.name(parameter, None);
            let mut item = Item::new(outline, index, StepKind::Argument, name, Some(value));
            (item.line, item.function) = (callee.line.clone(), callee.name.clone());
            item.value.is_some().then_some(item)
        };
        let pairs = outline.parameters(number).zip(ids(call).skip(1));
        let items = pairs.filter_map(argument).collect();
        let mut site = Site::new(outline, index, Role::Call(callee.clone()), items);
        if !outline.is_users(index) {
            site.line = callee.line;
        }
        Some(site)
    }

    fn store(&mut self, index: usize, store: &Instruction) -> Option<Item> {
        let (pointer, mut value) = (id_at(store, 0), id_at(store, 1));
        let module = self.module;
        if self.merged.contains(&index) || loads_zero_marker(module, module.definition(value)) {
            return None;
        }
        let mut target = self.target(pointer)?;
        // shaderc stores to a swizzle one component at a time.
        if let Some((vector, 0)) = component_of(module, value) {
            let rows = module.scalars(module.type_of(vector));
            let stem = &target.name[..target.name.rfind('.').map_or(0, |dot| dot + 1)];
            let stores = self.following(index);
            let stores = stores.filter(|(_, it)| it.class.opcode == Op::Store);
            let letter = |(row, (at, store)): (u32, (usize, &Instruction))| {
                let is_next = component_of(module, id_at(store, 1)) == Some((vector, row));
                let name = self.target(id_at(store, 0)).filter(|_| is_next)?.name;
                Some((at, name.strip_prefix(stem)?.to_owned()))
            };
            let rest: Option<Vec<_>> = (1..rows).zip(stores).map(letter).collect();
            for (at, letter) in rest.unwrap_or_default() {
                self.merged.insert(at);
                target.name += &letter;
                value = vector;
            }
        }
        Some(self.assignment(index, target, value))
    }

    fn image_store(&self, index: usize, write: &Instruction) -> Item {
        let variable = id_at(self.module.definition(id_at(write, 0)), 0);
        let target = Target {
            variable,
            name: format!("{}[]", self.module.name(variable, None)),
            indices: vec![id_at(write, 1)],
        };
        let mut item = self.assignment(index, target, id_at(write, 2));
        item.line = self.line_of_word(index, "imageStore");
        item
    }

    fn assignment(&self, index: usize, target: Target, value: Word) -> Item {
        let (outline, module) = (self.outline, self.module);
        let root = match module.name(target.variable, None) {
            "" => target.name.split(['.', '[']).next().unwrap_or_default(),
            name => name,
        };
        let line = outline.line_with(index, |words| assigns(words, root));
        let indices = target.indices.iter();
        Item {
            line: outline.line(line),
            indices: indices.filter_map(|&id| Operand::new(module, id)).collect(),
            ..Item::new(
                outline,
                index,
                StepKind::Assignment,
                &target.name,
                Some(value),
            )
        }
    }

    /// One that starts with the keyword `name`.
    fn statement(&self, index: usize, kind: StepKind, name: &str, value: Option<Word>) -> Item {
        Item {
            line: self.line_of_word(index, name),
            ..Item::new(self.outline, index, kind, name, value)
        }
    }

    fn line_of_word(&self, index: usize, word: &str) -> Line {
        let line = self.outline.line_with(index, |words| words.contains(&word));
        self.outline.line(line)
    }

    fn condition(&mut self, index: usize, merge: &Instruction) -> Option<Item> {
        let (module, end) = (self.module, id_at(merge, 0));
        let (_, branch) = self.following(index).next()?;
        // shaderc gives the test of a constant no line.
        let tested = Some(id_at(branch, 0)).filter(|&it| !module.op(it).is_constant());
        if branch.class.opcode == Op::Switch {
            self.exits.insert(end);
            return Some(self.statement(index, StepKind::Condition, "switch", Some(tested?)));
        }
        // `&&`, `||` and `?:` branch too, and then fetch their result.
        let (_, next) = self.following(module.position(end)).next()?;
        let is_operator = match next.class.opcode {
            Op::Phi => true,
            Op::Load => {
                let pointer = id_at(next, 0);
                module.op(pointer) == Op::Variable && module.name(pointer, None).is_empty()
            }
            _ => false,
        };
        (!is_operator && tested.is_some())
            .then(|| self.statement(index, StepKind::Condition, "if", tested))
    }

    /// A block also ends in a branch where the source has none, so the text decides.
    fn jump(&self, index: usize, instruction: &Instruction) -> Option<&'static str> {
        let spot = &self.outline.spots[index];
        let latch = |&merge: &usize| id_at(&self.module.instructions[merge], 1);
        let word = match instruction.class.opcode {
            op if DISCARDS.contains(&op) => return Some("discard"),
            Op::Return => "return",
            Op::Branch if self.exits.contains(&id_at(instruction, 0)) => "break",
            Op::Branch if spot.loops.last().map(latch) == Some(id_at(instruction, 0)) => "continue",
            _ => return None,
        };
        let is_written = self.outline.text(spot.line).contains(&format!("{word} ;"));
        (spot.is_marked && is_written).then_some(word)
    }

    /// `None` for a variable that the user did not declare.
    fn target(&self, pointer: Word) -> Option<Target> {
        let module = self.module;
        let chain = module.definition(pointer);
        if chain.class.opcode != Op::AccessChain {
            let name = module.name(pointer, None);
            let is_block = module.storage_class(pointer).is_some_and(|class| {
                use rspirv::spirv::StorageClass::{Output, StorageBuffer};
                matches!(class, Output | StorageBuffer)
            });
            let is_temporary = (name.is_empty() && !is_block) || name == "indexable";
            return (!is_temporary && !name.starts_with(HOST_PREFIX)).then(|| Target {
                variable: pointer,
                name: name.to_owned(),
                indices: Vec::new(),
            });
        }
        let mut target = self.target(id_at(chain, 0))?;
        let mut ty = module.value_type(id_at(chain, 0));
        for index in ids(chain).skip(1) {
            let known = module.constant(index);
            let dot = if target.name.is_empty() { "" } else { "." };
            target.name += &match (module.op(ty), known) {
                (Op::TypeStruct, _) => format!("{dot}{}", module.name(ty, known)),
                (Op::TypeVector, Some(row @ 0..4)) => format!(".{}", COMPONENTS[row as usize]),
                (_, Some(element)) => format!("[{element}]"),
                (_, None) => {
                    target.indices.push(index);
                    "[]".to_owned()
                }
            };
            ty = module.part(ty, known.unwrap_or(0));
        }
        Some(target)
    }

    /// The instructions after `index`, without the line markers.
    fn following(&self, index: usize) -> impl Iterator<Item = (usize, &Instruction)> {
        let rest = self.module.instructions.iter().enumerate().skip(index + 1);
        rest.filter(|(_, it)| !matches!(it.class.opcode, Op::Line | Op::NoLine))
    }
}

/// The vector and the row that `value` is taken from.
fn component_of(module: &Module, value: Word) -> Option<(Word, u32)> {
    let definition = module.definition(value);
    match (definition.class.opcode, &definition.operands[..]) {
        (Op::CompositeExtract, &[IdRef(whole), LiteralBit32(row)])
            if module.op(module.type_of(whole)) == Op::TypeVector =>
        {
            Some((whole, row))
        }
        _ => None,
    }
}

/// Where `modf` puts the whole part.
fn modf_pointer(instruction: &Instruction) -> Option<Word> {
    const MODF: u32 = GlslStd450Op::Modf as u32;
    match instruction.operands[..] {
        [_, LiteralExtInstInteger(MODF), _, IdRef(pointer)] => Some(pointer),
        _ => None,
    }
}

/// Whether `words` has `name`, then any members and indices, and then an assignment.
fn assigns(words: &[&str], name: &str) -> bool {
    let is_assignment = |word: &str| {
        matches!(word, "++" | "--")
            || (word.ends_with('=') && !matches!(word, "==" | "!=" | "<=" | ">="))
    };
    let mut mentions = (0..words.len()).filter(|&at| words[at] == name);
    mentions.any(|at| {
        let mut depth = 0;
        let next = words[at..].array_windows().find(|[before, word]| {
            depth += i32::from(*word == "[") - i32::from(*before == "]");
            depth == 0 && *word != "." && *before != "."
        });
        next.is_some_and(|[_, word]| is_assignment(word))
    })
}
