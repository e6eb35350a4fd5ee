//! shaderc's output, with the line, the function and the loops of each instruction.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rspirv::dr::Instruction;
use rspirv::spirv::{Decoration, Op, Word};

use crate::spirv::{Module, id_at, ids, literal};
use crate::{Line, Shader};

/// Begins every name that the host adds to a shader's text.
pub const HOST_PREFIX: &str = "vkmarble_";
pub const WRAPPER_PREFIX: &str = "vkmarble_wrapper_";
/// What a shader's own `main` is called under a wrapper.
const WRAPPED_MAIN: &str = "vkmarble_wrapper_wrapped_main";
const ENTRY_POINTS: [&str; 4] = ["main", "mainImage", "mainCubemap", "material"];

pub struct Outline<'a> {
    pub shader: &'a Shader,
    pub module: Module,
    pub functions: Vec<Function>,
    /// For each instruction.
    pub spots: Vec<Spot>,
    /// The lines of the text that shaderc was given.
    expanded: Vec<&'a str>,
    numbers: HashMap<Word, usize>,
}

pub struct Function {
    pub id: Word,
    pub name: Arc<str>,
    pub span: Range<usize>,
    /// That of its signature, in the expanded text.
    pub line: u32,
    /// It is a part of a wrapper or a prelude, which the user did not write.
    pub is_hosts: bool,
    /// The user's code starts here.
    pub is_entry: bool,
}

#[derive(Clone, Default)]
pub struct Spot {
    /// In the expanded text.
    pub line: u32,
    /// The line is its own, and not just that of the code before it.
    pub is_marked: bool,
    pub function: usize,
    /// The loops around it in its function, as the indices of their `OpLoopMerge`.
    pub loops: Arc<[usize]>,
}

impl<'a> Outline<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let module = with_final_locations(shader);
        let mut outline = Self {
            shader,
            spots: spots(&module),
            module,
            functions: Vec::new(),
            expanded: shader.listing.glsl.lines().collect(),
            numbers: HashMap::new(),
        };
        for span in outline.module.functions.clone() {
            let function = outline.describe(span);
            outline.numbers.insert(function.id, outline.functions.len());
            outline.functions.push(function);
        }
        outline.find_entries();
        outline
    }

    fn describe(&self, span: Range<usize>) -> Function {
        let module = &self.module;
        let id = module.instructions[span.start].result_id.unwrap_or(0);
        let name = module.name(id, None).split('(').next().unwrap_or_default();
        let name = if name == WRAPPED_MAIN { "main" } else { name };
        // `main` starts with the initializers of globals, which may be anyone's.
        let last = self.spots[span.clone()].iter().rfind(|it| it.is_marked);
        let line = match self.spots[span.start].is_marked {
            true => self.line_with(span.start, |words| words.contains(&name)),
            false => last.map_or(1, |spot| spot.line),
        };
        Function {
            id,
            name: name.into(),
            span,
            line,
            is_hosts: name.starts_with(HOST_PREFIX)
                || self.is_wrappers(line)
                || (id == module.main() && self.shader.is_shadertoy),
            is_entry: id == module.main(),
        }
    }

    fn find_entries(&mut self) {
        for (index, instruction) in self.module.instructions.iter().enumerate() {
            if instruction.class.opcode == Op::FunctionCall
                && self.functions[self.spots[index].function].is_hosts
            {
                let callee = &mut self.functions[self.numbers[&id_at(instruction, 0)]];
                callee.is_entry |= ENTRY_POINTS.contains(&&*callee.name);
            }
        }
    }

    /// The instructions of the functions, with their indices.
    pub fn code(&self) -> impl Iterator<Item = (usize, &Instruction)> {
        let all = self.module.instructions.iter().enumerate();
        all.skip(self.functions[0].span.start)
    }

    pub fn function_at(&self, index: usize) -> &Function {
        &self.functions[self.spots[index].function]
    }

    /// The number of the function that an `OpFunctionCall` calls.
    pub fn callee(&self, call: &Instruction) -> usize {
        self.numbers[&id_at(call, 0)]
    }

    /// If the instruction calls `mainImage`, the variable that gets its colour.
    pub fn shadertoy_color(&self, instruction: &Instruction) -> Option<Word> {
        let is_call = self.shader.is_shadertoy && instruction.class.opcode == Op::FunctionCall;
        let is_entry = is_call && self.functions[self.callee(instruction)].is_entry;
        ids(instruction).nth(1).filter(|_| is_entry)
    }

    pub fn parameters(&self, function: usize) -> impl Iterator<Item = Word> {
        let code = self.module.instructions[self.functions[function].span.clone()].iter();
        code.take_while(|it| it.class.opcode != Op::Label)
            .filter(|it| it.class.opcode == Op::FunctionParameter)
            .filter_map(|it| it.result_id)
    }

    /// The place behind a line of the expanded text.
    pub fn line(&self, expanded: u32) -> Line {
        let (file, number) = self.origin(expanded);
        let file = self.shader.listing.files[file].clone();
        Line { file, number }
    }

    /// Whether the user wrote the instruction. A wrapper's `main` holds the initializers of globals.
    pub fn is_users(&self, index: usize) -> bool {
        let (function, line) = (self.function_at(index), self.spots[index].line);
        let is_initializer = function.id == self.module.main()
            && line != function.line
            && !self.is_wrappers(line)
            && !self.line(line).text().contains(HOST_PREFIX);
        match function.id == self.module.main() && line < function.line {
            true => is_initializer,
            false => !function.is_hosts,
        }
    }

    /// The words of a line of the expanded text, with a space between each two.
    pub fn text(&self, line: u32) -> &str {
        let text = self.expanded.get((line as usize).wrapping_sub(1));
        text.copied().unwrap_or_default()
    }

    /// shaderc gives a statement of several lines the last. This goes back to the one that has
    /// what `is_wanted` looks for.
    pub fn line_with(&self, index: usize, is_wanted: impl Fn(&[&str]) -> bool) -> u32 {
        let last = self.spots[index].line;
        let continues = |line: u32| line > 1 && !self.text(line - 1).ends_with([';', '{', '}']);
        let first = (1..=last).rfind(|&line| !continues(line)).unwrap_or(last);
        let has_it = |&line: &u32| is_wanted(&Vec::from_iter(self.text(line).split(' ')));
        match first == last {
            true => last,
            false => (first..=last).rfind(has_it).unwrap_or(last),
        }
    }

    fn is_wrappers(&self, line: u32) -> bool {
        self.origin(line).0 >= self.shader.listing.first_wrapper_file
    }

    fn origin(&self, line: u32) -> (usize, u32) {
        let origins = &self.shader.listing.origins;
        origins[(line as usize).clamp(1, origins.len()) - 1]
    }
}

/// The checker and the linker move inputs and outputs, and keep their ids.
fn with_final_locations(shader: &Shader) -> Module {
    let parse = |words| Module::parse(words).expect("it has been parsed before");
    let (mut module, placed) = (parse(&shader.listing.spirv), parse(&shader.spirv));
    for variable in placed.globals() {
        if let Some(location) = placed.number(variable.id, None, Decoration::Location) {
            module.relocate(variable.id, location);
        }
    }
    module
}

fn spots(module: &Module) -> Vec<Spot> {
    let mut spots = Vec::with_capacity(module.instructions.len());
    let mut spot = Spot::default();
    // A block with no line of its own goes on with the first that leads to it.
    let mut lines_at_labels = HashMap::new();
    let mut starts = module.functions.iter().enumerate().peekable();
    for (index, instruction) in module.instructions.iter().enumerate() {
        if let Some((function, _)) = starts.next_if(|(_, span)| span.start == index) {
            spot.function = function;
        }
        match instruction.class.opcode {
            Op::Line => {
                spot.line = literal(&instruction.operands[1]).unwrap_or(spot.line);
                spot.is_marked = true;
            }
            Op::FunctionEnd => spot.is_marked = false,
            Op::Label => {
                let label = instruction.result_id.unwrap_or(0);
                spot.line = *lines_at_labels.get(&label).unwrap_or(&spot.line);
                spot.is_marked = false;
                let ends_here = |&merge: &usize| id_at(&module.instructions[merge], 0) == label;
                if let Some(depth) = spot.loops.iter().position(ends_here) {
                    spot.loops = spot.loops[..depth].into();
                }
            }
            Op::SelectionMerge | Op::Branch | Op::BranchConditional | Op::Switch => {
                for label in ids(instruction) {
                    lines_at_labels.entry(label).or_insert(spot.line);
                }
            }
            _ => {}
        }
        spots.push(spot.clone());
        if instruction.class.opcode == Op::LoopMerge {
            spot.loops = spot.loops.iter().copied().chain([index]).collect();
        }
    }
    spots
}
