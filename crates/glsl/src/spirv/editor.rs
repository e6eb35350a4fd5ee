//! Makes a new module from an old one, an instruction at a time.

use std::collections::{HashMap, HashSet};
use std::mem;

use rspirv::binary::Assemble;
use rspirv::dr::Instruction;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{
    BuiltIn, Decoration, ExecutionMode, FunctionControl, LoopControl, Op, SelectionControl,
    StorageClass, Word,
};

use super::{Module, id_at, ids};
use crate::Scalar;

pub struct Editor<'a> {
    pub module: &'a Module,
    /// All that comes before the functions.
    pub declarations: Vec<Instruction>,
    decorations: Vec<Instruction>,
    /// Types and constants, by their words without an id.
    declared: HashMap<Vec<u32>, Word>,
    dropped: HashSet<Word>,
    code: Vec<Instruction>,
    new_functions: Vec<Instruction>,
    /// The label of the block that a new function has reached.
    block: Word,
    next_id: Word,
}

impl<'a> Editor<'a> {
    /// Starts with the module's declarations, and none of its code.
    pub fn new(module: &'a Module) -> Self {
        let declarations = module.declarations().to_vec();
        let declared = declarations
            .iter()
            .filter(|it| it.class.opcode.is_type() || it.class.opcode == Op::Constant)
            .filter_map(|it| Some((without_id(it), it.result_id?)))
            .collect();
        Self {
            module,
            declarations,
            decorations: Vec::new(),
            declared,
            dropped: HashSet::new(),
            code: Vec::new(),
            new_functions: Vec::new(),
            block: 0,
            next_id: module.header().bound,
        }
    }

    pub fn finish(mut self) -> Module {
        let mut header = self.module.header().clone();
        header.bound = self.next_id;
        self.declarations
            .retain(|it| !ids(it).any(|id| self.dropped.contains(&id)));
        let first_type = self
            .declarations
            .iter()
            .position(|it| it.class.opcode.is_type());
        let types = self.declarations.split_off(first_type.unwrap_or(0));
        let parts = [
            self.declarations,
            self.decorations,
            types,
            self.code,
            self.new_functions,
        ];
        Module::new(header, parts.into_iter().flatten())
    }

    pub fn new_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }

    /// A type or a constant, which is declared only once.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let key = Instruction::new(op, ty, None, operands.clone()).assemble();
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let id = self.declare_another(op, ty, operands);
        self.declared.insert(key, id);
        id
    }

    /// For what is to have decorations of its own.
    pub fn declare_another(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.new_id();
        self.declarations
            .push(Instruction::new(op, ty, Some(id), operands));
        id
    }

    pub fn uint_type(&mut self) -> Word {
        self.declare(Op::TypeInt, None, vec![LiteralBit32(32), LiteralBit32(0)])
    }

    pub fn bool_type(&mut self) -> Word {
        self.declare(Op::TypeBool, None, Vec::new())
    }

    pub fn scalar_type(&mut self, scalar: Scalar) -> Word {
        match scalar {
            Scalar::Float => self.declare(Op::TypeFloat, None, vec![LiteralBit32(32)]),
            Scalar::Int => self.declare(Op::TypeInt, None, vec![LiteralBit32(32), LiteralBit32(1)]),
            Scalar::Uint => self.uint_type(),
            Scalar::Bool => self.bool_type(),
        }
    }

    pub fn vector_type(&mut self, scalar: Word, rows: u32) -> Word {
        self.declare(
            Op::TypeVector,
            None,
            vec![IdRef(scalar), LiteralBit32(rows)],
        )
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.declare(Op::TypePointer, None, vec![class.into(), IdRef(pointee)])
    }

    /// A block of members, each with its type and its offset.
    pub fn block_type(&mut self, members: &[(Word, u32)]) -> Word {
        let types = members.iter().map(|&(ty, _)| IdRef(ty)).collect();
        let block = self.declare_another(Op::TypeStruct, None, types);
        self.decorate(block, None, Decoration::Block, None);
        for (member, &(_, offset)) in (0..).zip(members) {
            self.decorate(block, Some(member), Decoration::Offset, Some(offset));
        }
        block
    }

    /// A constant of a 32-bit scalar type.
    pub fn constant(&mut self, ty: Word, bits: u32) -> Word {
        self.declare(Op::Constant, Some(ty), vec![LiteralBit32(bits)])
    }

    pub fn uint(&mut self, value: u32) -> Word {
        let ty = self.uint_type();
        self.constant(ty, value)
    }

    pub fn null(&mut self, ty: Word) -> Word {
        self.declare(Op::ConstantNull, Some(ty), Vec::new())
    }

    pub fn global(&mut self, class: StorageClass, ty: Word) -> Word {
        let pointer = self.pointer_type(class, ty);
        let id = self.declare_another(Op::Variable, Some(pointer), vec![class.into()]);
        let entry_point = self.position_of(Op::EntryPoint);
        self.declarations[entry_point].operands.push(IdRef(id));
        id
    }

    /// The shader's variable for a built-in input, or else a new one.
    pub fn built_in_input(&mut self, built_in: BuiltIn, ty: Word) -> Word {
        let decoration = [Decoration::BuiltIn.into(), built_in.into()];
        let mut all = self.declarations.iter().chain(&self.decorations);
        if let Some(old) = all.find(|it| it.operands.ends_with(&decoration)) {
            return id_at(old, 0);
        }
        let id = self.global(StorageClass::Input, ty);
        let operands = [&[IdRef(id)], &decoration[..]].concat();
        (self.decorations).push(Instruction::new(Op::Decorate, None, None, operands));
        id
    }

    /// A fragment shader that may write to memory runs even where it is hidden, unless it asks not
    /// to. One that writes its own depth cannot.
    pub fn test_depth_early(&mut self) {
        let (module, early) = (self.module, ExecutionMode::EarlyFragmentTests.into());
        let mut modes = module.all(Op::ExecutionMode);
        if modes.any(|it| it.operands.contains(&early)) || module.uses_built_in(BuiltIn::FragDepth)
        {
            return;
        }
        let mode = Instruction::new(
            Op::ExecutionMode,
            None,
            None,
            vec![IdRef(module.main()), early],
        );
        let entry_point = self.position_of(Op::EntryPoint);
        self.declarations.insert(entry_point + 1, mode);
    }

    /// A buffer in the host's own descriptor set.
    pub fn host_buffer(&mut self, class: StorageClass, block: Word, binding: u32) -> Word {
        let id = self.global(class, block);
        self.decorate(id, None, Decoration::DescriptorSet, Some(super::HOST_SET));
        self.decorate(id, None, Decoration::Binding, Some(binding));
        id
    }

    /// Where among `declarations` is the instruction, of a kind that every shader has.
    pub fn position_of(&self, op: Op) -> usize {
        let position = self
            .declarations
            .iter()
            .position(|it| it.class.opcode == op);
        position.expect("shaderc always writes it")
    }

    pub fn decorate(
        &mut self,
        id: Word,
        member: Option<u32>,
        decoration: Decoration,
        value: Option<u32>,
    ) {
        let op = member.map_or(Op::Decorate, |_| Op::MemberDecorate);
        let mut operands = vec![IdRef(id)];
        operands.extend(member.map(LiteralBit32));
        operands.push(decoration.into());
        operands.extend(value.map(LiteralBit32));
        self.decorations
            .push(Instruction::new(op, None, None, operands));
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.code.push(instruction);
    }

    /// Pushes an instruction that has no result.
    pub fn emit(&mut self, op: Op, operands: Vec<Operand>) {
        self.push(Instruction::new(op, None, None, operands));
    }

    /// Pushes an instruction, and gives its result.
    pub fn compute_with(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.new_id();
        self.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    /// The same, for one whose operands are all ids.
    pub fn compute(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        self.compute_with(op, ty, operands.iter().copied().map(IdRef).collect())
    }

    /// Gives the result of `old` the value of `new`, in place of computing it.
    pub fn replace(&mut self, old: &Instruction, new: Word) {
        self.push(Instruction::new(
            Op::CopyObject,
            old.result_type,
            old.result_id,
            vec![IdRef(new)],
        ));
    }

    /// Notes that a result is left out, so that its decorations go too.
    pub fn drop_result(&mut self, id: Word) {
        self.dropped.insert(id);
    }

    pub fn store(&mut self, pointer: Word, value: Word) {
        self.emit(Op::Store, vec![IdRef(pointer), IdRef(value)]);
    }

    /// `scalar` in each component of `ty`, which is its own type or a vector in the old module.
    pub fn splat(&mut self, ty: Word, scalar: Word) -> Word {
        match self.module.elements(ty) {
            Some((_, rows)) => {
                self.compute(Op::CompositeConstruct, ty, &vec![scalar; rows as usize])
            }
            None => scalar,
        }
    }

    /// Adds the function `id`, which returns nothing. `body` gets its parameters.
    pub fn function(&mut self, id: Word, types: &[Word], body: impl FnOnce(&mut Self, &[Word])) {
        Self::function_in(self, id, types, body);
    }

    /// The same for something that holds an editor, and that `body` needs.
    pub fn function_in<T: AsMut<Self>>(
        owner: &mut T,
        id: Word,
        types: &[Word],
        body: impl FnOnce(&mut T, &[Word]),
    ) {
        let editor = owner.as_mut();
        let (outer_code, outer_block) = (mem::take(&mut editor.code), editor.block);
        let void = editor.declare(Op::TypeVoid, None, Vec::new());
        let signature = [&[void], types].concat().into_iter().map(IdRef).collect();
        let signature = editor.declare(Op::TypeFunction, None, signature);
        let operands = vec![FunctionControl::NONE.into(), IdRef(signature)];
        editor.push(Instruction::new(
            Op::Function,
            Some(void),
            Some(id),
            operands,
        ));
        let parameters: Vec<Word> = types
            .iter()
            .map(|&ty| editor.compute(Op::FunctionParameter, ty, &[]))
            .collect();
        let entry = editor.new_id();
        editor.label(entry);
        body(owner, &parameters);
        let editor = owner.as_mut();
        editor.emit(Op::Return, Vec::new());
        editor.emit(Op::FunctionEnd, Vec::new());
        let code = mem::replace(&mut editor.code, outer_code);
        editor.new_functions.extend(code);
        editor.block = outer_block;
    }

    /// Calls a function that returns nothing.
    pub fn call(&mut self, function: Word, arguments: &[Word]) {
        let void = self.declare(Op::TypeVoid, None, Vec::new());
        self.compute(Op::FunctionCall, void, &[&[function], arguments].concat());
    }

    /// An `if`. It is only for new functions: in an old one, a phi may name the block that it splits.
    pub fn when(&mut self, condition: Word, body: impl FnOnce(&mut Self)) {
        Self::when_in(self, condition, body);
    }

    pub fn when_in<T: AsMut<Self>>(owner: &mut T, condition: Word, body: impl FnOnce(&mut T)) {
        let editor = owner.as_mut();
        let [start, end] = [editor.new_id(), editor.new_id()];
        editor.emit(
            Op::SelectionMerge,
            vec![IdRef(end), SelectionControl::NONE.into()],
        );
        editor.emit(
            Op::BranchConditional,
            [condition, start, end].map(IdRef).into(),
        );
        editor.label(start);
        body(owner);
        owner.as_mut().go_on_to(end);
    }

    /// A loop of `count` rounds, at least one, in a new function. Gives the number that ran.
    pub fn repeat(&mut self, count: Word, body: impl FnOnce(&mut Self, Word)) -> Word {
        Self::repeat_in(self, count, body)
    }

    pub fn repeat_in<T: AsMut<Self>>(
        owner: &mut T,
        count: Word,
        body: impl FnOnce(&mut T, Word),
    ) -> Word {
        let editor = owner.as_mut();
        let (uint, bool) = (editor.uint_type(), editor.bool_type());
        let (zero, one, before) = (editor.uint(0), editor.uint(1), editor.block);
        let [header, start, latch, end, done] = [(); 5].map(|()| editor.new_id());
        editor.go_on_to(header);
        let index = editor.compute(Op::Phi, uint, &[zero, before, done, latch]);
        editor.emit(
            Op::LoopMerge,
            vec![IdRef(end), IdRef(latch), LoopControl::DONT_UNROLL.into()],
        );
        editor.go_on_to(start);
        body(owner, index);
        let editor = owner.as_mut();
        editor.go_on_to(latch);
        editor.push(Instruction::new(
            Op::IAdd,
            Some(uint),
            Some(done),
            vec![IdRef(index), IdRef(one)],
        ));
        let has_more = editor.compute(Op::ULessThan, bool, &[done, count]);
        editor.emit(
            Op::BranchConditional,
            [has_more, header, end].map(IdRef).into(),
        );
        editor.label(end);
        done
    }

    fn go_on_to(&mut self, block: Word) {
        self.emit(Op::Branch, vec![IdRef(block)]);
        self.label(block);
    }

    fn label(&mut self, block: Word) {
        self.push(Instruction::new(Op::Label, None, Some(block), Vec::new()));
        self.block = block;
    }
}

impl AsMut<Self> for Editor<'_> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

fn without_id(instruction: &Instruction) -> Vec<u32> {
    Instruction {
        result_id: None,
        ..instruction.clone()
    }
    .assemble()
}
