//! A SPIR-V module, indexed for the questions that the checker asks, and the rewrites of one.

mod atomics;
mod constancy;
pub mod decoding;
mod divisors;
mod editor;
mod flow;
mod guards;
mod invariance;
pub mod jitter;
mod locations;
mod rounds;
mod sentinel;
mod status;
pub mod tables;
mod types;
mod unset;
pub mod workarounds;
mod zeroing;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use rspirv::binary::{Assemble, Consumer, ParseAction, ParseState};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

pub use editor::Editor;
pub use status::Status;
pub use workarounds::Workarounds;
pub use zeroing::ZERO_PREFIX;

/// The descriptor set of the buffers that the rewrites add. A scene has set 0.
pub const HOST_SET: u32 = 1;

/// Before a name of the user's that shaderc would take for its own. It is never shown.
pub const OWN_PREFIX: &str = "vkmarble_own_";

pub const DISCARDS: [Op; 3] = [
    Op::Kill,
    Op::TerminateInvocation,
    Op::DemoteToHelperInvocation,
];

/// A variable or type, or one member of a struct type.
type Target = (Word, Option<u32>);

#[derive(Default)]
pub struct Module {
    header: Option<ModuleHeader>,
    pub instructions: Vec<Instruction>,
    /// Spans of `instructions`. shaderc keeps only the functions that `main` can reach.
    pub functions: Vec<Range<usize>>,
    /// By id, the place in `instructions`.
    definitions: Vec<Option<usize>>,
    names: HashMap<Target, String>,
    /// With the decoration's operand, if it has one.
    decorations: HashMap<(Target, Decoration), Option<Operand>>,
    /// Most modules are steps in a rewrite, and are never asked.
    uses: OnceLock<Uses>,
}

/// The global variables that the functions mention.
#[derive(Default)]
struct Uses {
    /// A member of `None` stands for all of the variable.
    members: HashSet<Target>,
    variables: HashSet<Word>,
}

/// A global variable.
#[derive(Clone, Copy)]
pub struct Variable {
    pub id: Word,
    pub class: StorageClass,
    /// The type of the value, not of the pointer.
    pub ty: Word,
}

impl Module {
    pub fn parse(words: &[u32]) -> Result<Self, ParseState> {
        let mut module = Self::default();
        rspirv::binary::parse_words(words, &mut module)?;
        Ok(module)
    }

    fn new(header: ModuleHeader, instructions: impl Iterator<Item = Instruction>) -> Self {
        let mut module = Self::default();
        module.set_header(header);
        module.instructions.reserve(instructions.size_hint().0);
        instructions.for_each(|instruction| module.add(instruction));
        module
    }

    pub fn words(&self) -> Vec<u32> {
        let mut words = self.header().assemble();
        for instruction in &self.instructions {
            instruction.assemble_into(&mut words);
        }
        words
    }

    /// The module with the rewrites that every driver needs.
    pub fn for_driver(&self) -> Vec<u32> {
        let guarded = guards::add(self);
        let guarded = atomics::guard(&guarded).unwrap_or(guarded);
        invariance::add(zeroing::add(&guarded)).words()
    }

    fn header(&self) -> &ModuleHeader {
        self.header
            .as_ref()
            .expect("a module that parsed has a header")
    }

    /// All that comes before the functions.
    fn declarations(&self) -> &[Instruction] {
        &self.instructions[..self.functions.first().map_or(0, |first| first.start)]
    }

    fn code(&self) -> &[Instruction] {
        &self.instructions[self.declarations().len()..]
    }

    fn function(&self, id: Word) -> &[Instruction] {
        let index = self
            .functions
            .partition_point(|span| span.start < self.position(id));
        &self.instructions[self.functions[index].clone()]
    }

    pub fn main(&self) -> Word {
        self.all(Op::EntryPoint)
            .flat_map(ids)
            .next()
            .unwrap_or_default()
    }

    /// The id of GLSL.std.450, which shaderc imports first, whether or not the shader needs it.
    pub fn glsl_functions(&self) -> Word {
        self.all(Op::ExtInstImport)
            .find_map(|import| import.result_id)
            .unwrap_or_default()
    }

    pub fn can_discard(&self) -> bool {
        self.code()
            .iter()
            .any(|it| DISCARDS.contains(&it.class.opcode))
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = &Instruction> {
        self.instructions
            .iter()
            .filter(move |instruction| instruction.class.opcode == op)
    }

    pub fn definition(&self, id: Word) -> &Instruction {
        &self.instructions[self.position(id)]
    }

    /// The index of the instruction that defines `id`.
    pub fn position(&self, id: Word) -> usize {
        self.find(id).expect("every id that is used is defined")
    }

    fn find(&self, id: Word) -> Option<usize> {
        *self.definitions.get(id as usize)?
    }

    pub fn globals(&self) -> impl Iterator<Item = Variable> {
        let variables = self
            .all(Op::Variable)
            .map(|instruction| self.variable(instruction));
        variables.filter(|variable| variable.class != StorageClass::Function)
    }

    pub fn variable(&self, instruction: &Instruction) -> Variable {
        Variable {
            id: instruction.result_id.unwrap_or_default(),
            class: instruction.operands[0].unwrap_storage_class(),
            ty: self.pointee(instruction.result_type.unwrap_or_default()),
        }
    }

    /// Empty for what has no name, such as the instance of an anonymous block.
    pub fn name(&self, id: Word, member: Option<u32>) -> &str {
        let name = self.names.get(&(id, member)).map_or("", String::as_str);
        name.trim_start_matches(OWN_PREFIX)
    }

    pub fn has(&self, id: Word, member: Option<u32>, decoration: Decoration) -> bool {
        self.decorations.contains_key(&((id, member), decoration))
    }

    pub fn decoration(
        &self,
        id: Word,
        member: Option<u32>,
        decoration: Decoration,
    ) -> Option<&Operand> {
        self.decorations.get(&((id, member), decoration))?.as_ref()
    }

    /// The value of a decoration such as `Binding` or `Offset`.
    pub fn number(&self, id: Word, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.decoration(id, member, decoration).and_then(literal)
    }

    /// The bits of a 32-bit constant.
    pub fn constant(&self, id: Word) -> Option<u32> {
        let definition = &self.instructions[self.find(id)?];
        let is_constant = definition.class.opcode == Op::Constant;
        definition
            .operands
            .first()
            .filter(|_| is_constant)
            .and_then(literal)
    }

    pub fn is_used(&self, variable: Word) -> bool {
        self.uses().variables.contains(&variable)
    }

    /// The variable that is this built-in, if the functions mention it.
    pub fn built_in(&self, built_in: BuiltIn) -> Option<Word> {
        let wanted = Operand::BuiltIn(built_in);
        let mut used = self
            .globals()
            .map(|it| it.id)
            .filter(|&id| self.is_used(id));
        used.find(|&id| self.decoration(id, None, Decoration::BuiltIn) == Some(&wanted))
    }

    pub fn uses_built_in(&self, built_in: BuiltIn) -> bool {
        self.built_in(built_in).is_some()
    }

    pub fn is_member_used(&self, variable: Word, member: u32) -> bool {
        let members = &self.uses().members;
        members.contains(&(variable, Some(member))) || members.contains(&(variable, None))
    }

    /// The variable or the parameter that a pointer leads into.
    pub fn variable_behind(&self, mut pointer: Word) -> Word {
        while self.op(pointer) == Op::AccessChain {
            pointer = self.definition(pointer).operands[0].unwrap_id_ref();
        }
        pointer
    }

    /// Whether any instruction may read a buffer: all that do more than store to it, or measure it.
    pub fn is_loaded(&self, variable: Word) -> bool {
        const OTHERS: [Op; 4] = [Op::AccessChain, Op::Store, Op::AtomicStore, Op::ArrayLength];
        let mut loads = (self.code().iter()).filter(|it| !OTHERS.contains(&it.class.opcode));
        loads.any(|it| ids(it).any(|id| self.variable_behind(id) == variable))
    }

    /// The indices of the instructions that may write to a variable: all that do more than read it.
    pub fn writes_to(&self, variable: Word) -> impl Iterator<Item = usize> {
        const READS: [Op; 4] = [Op::AccessChain, Op::Load, Op::AtomicLoad, Op::ArrayLength];
        self.functions
            .iter()
            .cloned()
            .flatten()
            .filter(move |&index| {
                let instruction = &self.instructions[index];
                !READS.contains(&instruction.class.opcode)
                    && ids(instruction).any(|id| self.variable_behind(id) == variable)
            })
    }

    /// The line of the expanded text that produced `instructions[index]`.
    pub fn line(&self, index: usize) -> Option<u32> {
        let mut earlier = self.instructions[..index].iter().rev();
        let marker = earlier.find(|instruction| instruction.class.opcode == Op::Line)?;
        literal(&marker.operands[1])
    }

    fn add(&mut self, instruction: Instruction) {
        use Operand::{Decoration, IdRef, LiteralBit32, LiteralString};
        let position = self.instructions.len();
        if let Some(id) = instruction.result_id {
            self.definitions[id as usize] = Some(position);
        }
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Name, [IdRef(id), LiteralString(name)]) => {
                self.names.insert((*id, None), name.clone());
            }
            (Op::MemberName, [IdRef(id), LiteralBit32(member), LiteralString(name)]) => {
                self.names.insert((*id, Some(*member)), name.clone());
            }
            (Op::Decorate, [IdRef(id), Decoration(kind), rest @ ..]) => {
                self.decorations
                    .insert(((*id, None), *kind), rest.first().cloned());
            }
            (
                Op::MemberDecorate,
                [IdRef(id), LiteralBit32(member), Decoration(kind), rest @ ..],
            ) => {
                self.decorations
                    .insert(((*id, Some(*member)), *kind), rest.first().cloned());
            }
            (Op::Function, _) => self.functions.push(position..position),
            _ => {}
        }
        if let Some(function) = self.functions.last_mut() {
            function.end = position + 1;
        }
        self.instructions.push(instruction);
    }

    fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| {
            let mut uses = Uses::default();
            let start = self.declarations().len();
            let is_global = |id: &Word| {
                self.find(*id).is_some_and(|position| position < start)
                    && self.op(*id) == Op::Variable
            };
            for instruction in self.code() {
                let member = match (instruction.class.opcode, &instruction.operands[..]) {
                    (Op::AccessChain, [_, Operand::IdRef(index), ..]) => self.constant(*index),
                    _ => None,
                };
                for variable in ids(instruction).filter(is_global) {
                    uses.variables.insert(variable);
                    uses.members.insert((variable, member));
                }
            }
            uses
        })
    }

    fn set_header(&mut self, header: ModuleHeader) {
        self.definitions = vec![None; header.bound as usize];
        self.header = Some(header);
    }
}

impl Consumer for Module {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.set_header(header);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.add(instruction);
        ParseAction::Continue
    }
}

/// The ids among an instruction's operands.
pub fn ids(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

pub fn id_at(instruction: &Instruction, operand: usize) -> Word {
    instruction.operands[operand].unwrap_id_ref()
}

pub fn literal(operand: &Operand) -> Option<u32> {
    match operand {
        Operand::LiteralBit32(value) => Some(*value),
        _ => None,
    }
}
