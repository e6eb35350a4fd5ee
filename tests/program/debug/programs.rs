//! Random programs, as GLSL in two files and as a tree that can be evaluated.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

pub const FILES: [&str; 2] = ["s/paint.frag", "s/parts.glsl"];
/// Besides `main`. A driver inlines every call, so more would take it long.
const FUNCTIONS: usize = 2;

/// The numbers of every function. `o` is its `out` parameter, and `p` its `inout` struct.
const SLOTS: [&str; 7] = ["x", "y", "o", "p.n", "a[0]", "a[1]", "a[2]"];
const OUT: usize = 2;
const MEMBER: usize = 3;
const ARRAY: usize = 4;

/// A file and a line.
pub type Place = (usize, u32);

enum Expression {
    Number(i32),
    Slot(usize),
    Element(Box<Expression>),
    /// The macro `MIX`.
    Mix(Box<[Expression; 2]>),
    Choice(Box<[Expression; 3]>),
    Column,
}

enum Action {
    Assign(usize, Expression),
    AssignElement(Expression, Expression),
    AssignStruct(Expression, Expression),
    /// The macro `BUMP`.
    Bump(usize),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// With the name of its counter.
    For(String, Expression, Vec<Statement>),
    Call(usize, Expression),
    Break,
    Continue,
    Return(Expression),
}

struct Statement(Place, Action);

pub struct Program {
    pub texts: [String; 2],
    /// The last is `main`.
    functions: Vec<(String, Vec<Statement>)>,
}

struct Writer {
    rng: Rng,
    texts: [String; 2],
    file: usize,
    /// It may call those before it.
    function: usize,
    loops: usize,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut writer = Writer {
            rng: Rng::with_seed(seed),
            texts: Default::default(),
            file: 1,
            function: 0,
            loops: 0,
        };
        writer.line("struct Pair { int n; vec2 v; };");
        writer.line("#define MIX(a, b) \\\n    ((3 * (a) + (b)) & 63)");
        writer.line("#define BUMP(a) a += 5");
        writer.file = 0;
        writer.line("#version 450\n#include \"parts.glsl\"\nlayout(location = 0) out vec4 color;");
        Self {
            functions: (0..=FUNCTIONS)
                .map(|index| writer.function(index))
                .collect(),
            texts: writer.texts,
        }
    }
}

impl Writer {
    fn line(&mut self, text: &str) -> Place {
        let gap = ["", "", "", "\n", "/* A\nremark. */\n"][self.rng.usize(..5)];
        let file = &mut self.texts[self.file];
        *file += if file.is_empty() { "" } else { gap };
        let place = (self.file, file.lines().count() as u32 + 1);
        *file += &format!("{text}\n");
        place
    }

    fn function(&mut self, index: usize) -> (String, Vec<Statement>) {
        (self.function, self.file) = (index, usize::from(index + 1 < FUNCTIONS));
        let is_main = index == FUNCTIONS;
        let name = if is_main {
            "main".into()
        } else {
            format!("f{index}")
        };
        self.line(&match is_main {
            true => "void main() {\nint x, o; Pair p;".into(),
            false => format!("int {name}(int x, out int o, inout Pair p) {{"),
        });
        self.line("int y, a[3];");
        let first = self.line("o = 1;");
        let mut body = vec![Statement(first, Action::Assign(OUT, Expression::Number(1)))];
        body.extend(self.block(0));
        body.extend((index > 0).then(|| self.call(index - 1)));
        if is_main {
            self.line("color = vec4(x, y, o, p.n);");
        } else {
            body.push(self.give());
        }
        self.line("}");
        (name, body)
    }

    fn block(&mut self, depth: u32) -> Vec<Statement> {
        let count = self.rng.u32(1..4 - depth) + u32::from(depth == 0);
        (0..count).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let (slot, (text, value)) = (self.rng.usize(..SLOTS.len()), self.expression(2));
        let (name, (other_text, other)) = (SLOTS[slot], self.expression(1));
        let (text, action) = match self.rng.u32(..if depth < 2 { 11 } else { 6 }) {
            0 => (format!("{name} = {text};"), Action::Assign(slot, value)),
            1 => (
                format!("{name} =\n    {text};"),
                Action::Assign(slot, value),
            ),
            2 => (
                format!("a[{other_text} & 1] = {text};"),
                Action::AssignElement(other, value),
            ),
            3 => {
                let text = format!("p = Pair({text}, vec2({other_text}, 0.5));");
                (text, Action::AssignStruct(value, other))
            }
            5 if self.function > 0 => {
                let callee = self.rng.usize(..self.function);
                return self.call(callee);
            }
            4 | 5 => (format!("BUMP({name});"), Action::Bump(slot)),
            6..=8 => {
                let place = self.line(&format!("if ((({text} ^ x) & 1) == 1) {{"));
                let mut then = self.block(depth + 1);
                then.extend(self.jump());
                self.line("} else {");
                let otherwise = self.block(depth + 1);
                self.line("}");
                return Statement(place, Action::If(value, then, otherwise));
            }
            _ => {
                let i = format!("i{depth}");
                let place = self.line(&format!("for (int {i} = 0; {i} <= ({text} & 3); {i}++) {{"));
                self.loops += 1;
                let body = self.block(depth + 1);
                self.loops -= 1;
                self.line("}");
                return Statement(place, Action::For(i, value, body));
            }
        };
        Statement(self.line(&text), action)
    }

    fn jump(&mut self) -> Option<Statement> {
        match self.rng.u32(..4) {
            0 if self.loops > 0 => Some(Statement(self.line("break;"), Action::Break)),
            1 if self.loops > 0 => Some(Statement(self.line("continue;"), Action::Continue)),
            2 if self.function < FUNCTIONS => Some(self.give()),
            _ => None,
        }
    }

    fn give(&mut self) -> Statement {
        let (text, value) = self.expression(1);
        Statement(self.line(&format!("return {text};")), Action::Return(value))
    }

    fn call(&mut self, callee: usize) -> Statement {
        let (text, value) = self.expression(1);
        let place = self.line(&format!("x = f{callee}({text}, y, p);"));
        Statement(place, Action::Call(callee, value))
    }

    fn expression(&mut self, depth: u32) -> (String, Expression) {
        let kind = self.rng.u32(..if depth == 0 { 4 } else { 8 });
        let (slot, number) = (self.rng.usize(..SLOTS.len()), self.rng.i32(0..50));
        let mut part = || self.expression(depth - 1);
        match kind {
            0 => (number.to_string(), Expression::Number(number)),
            1 | 2 => (SLOTS[slot].into(), Expression::Slot(slot)),
            3 => ("int(gl_FragCoord.x)".into(), Expression::Column),
            4 => {
                let (text, index) = part();
                (format!("a[{text} & 1]"), Expression::Element(index.into()))
            }
            5 => {
                let [(a, test), (b, yes), (c, no)] = [part(), part(), part()];
                (
                    format!("({a} > 20 ? {b} : {c})"),
                    Expression::Choice([test, yes, no].into()),
                )
            }
            _ => {
                let [(a, first), (b, second)] = [part(), part()];
                (
                    format!("MIX({a}, {b})"),
                    Expression::Mix([first, second].into()),
                )
            }
        }
    }
}

/// What a program does for one pixel.
pub struct Evaluation<'a> {
    program: &'a Program,
    column: i32,
    /// As `debug --json` has them, but for the last.
    pub steps: Vec<Value>,
    /// For a loop, how often it was tested.
    pub runs: BTreeMap<Place, u32>,
    pub color: [i32; 4],
}

#[derive(Default)]
struct Frame<'a> {
    function: &'a str,
    slots: [i32; SLOTS.len()],
    vector: [f64; 2],
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(i32),
}

impl<'a> Evaluation<'a> {
    pub fn new(program: &'a Program, column: i32) -> Self {
        let mut evaluation = Self {
            program,
            column,
            steps: Vec::new(),
            runs: BTreeMap::new(),
            color: [0; 4],
        };
        let (function, body) = &program.functions[FUNCTIONS];
        let mut frame = Frame {
            function,
            ..Frame::default()
        };
        evaluation.run(body, &mut frame);
        evaluation.color.copy_from_slice(&frame.slots[..4]);
        evaluation
    }

    fn run(&mut self, body: &[Statement], frame: &mut Frame) -> Flow {
        let flows = body.iter().map(|statement| self.step(statement, frame));
        { flows }
            .find(|flow| !matches!(flow, Flow::Next))
            .unwrap_or(Flow::Next)
    }

    fn step(&mut self, Statement(place, action): &Statement, frame: &mut Frame) -> Flow {
        let place = *place;
        *self.runs.entry(place).or_default() += 1;
        match action {
            Action::Assign(slot, value) => {
                self.assign(place, frame, *slot, self.value(value, frame))
            }
            Action::Bump(slot) => self.assign(place, frame, *slot, frame.slots[*slot] + 5),
            Action::AssignElement(index, value) => {
                let slot = ARRAY + (self.value(index, frame) & 1) as usize;
                self.assign(place, frame, slot, self.value(value, frame));
            }
            Action::AssignStruct(n, v) => {
                let vector = [self.value(v, frame).into(), 0.5];
                self.assign_struct(place, frame, self.value(n, frame), vector);
            }
            Action::If(test, then, otherwise) => {
                let is_odd = (self.value(test, frame) ^ frame.slots[0]) & 1 == 1;
                return self.run(if is_odd { then } else { otherwise }, frame);
            }
            Action::For(counter, last, body) => {
                for round in 0.. {
                    self.note(place, frame, counter, round.into());
                    *self.runs.entry(place).or_default() += u32::from(round > 0);
                    if round > self.value(last, frame) & 3 {
                        break;
                    }
                    match self.run(body, frame) {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => break,
                        given @ Flow::Return(_) => return given,
                    }
                }
            }
            Action::Call(callee, argument) => {
                let (function, body) = &self.program.functions[*callee];
                let mut inner = Frame {
                    function,
                    vector: frame.vector,
                    ..Frame::default()
                };
                (inner.slots[0], inner.slots[MEMBER]) =
                    (self.value(argument, frame), frame.slots[MEMBER]);
                let Flow::Return(result) = self.run(body, &mut inner) else {
                    unreachable!("each function ends with a return");
                };
                self.assign(place, frame, 1, inner.slots[OUT]);
                self.assign_struct(place, frame, inner.slots[MEMBER], inner.vector);
                self.assign(place, frame, 0, result);
            }
            Action::Break => return Flow::Break,
            Action::Continue => return Flow::Continue,
            Action::Return(value) => {
                let value = self.value(value, frame);
                self.note(place, frame, "return", value.into());
                return Flow::Return(value);
            }
        }
        Flow::Next
    }

    fn value(&self, expression: &Expression, frame: &Frame) -> i32 {
        let value = |part| self.value(part, frame);
        match expression {
            Expression::Number(number) => *number,
            Expression::Slot(slot) => frame.slots[*slot],
            Expression::Element(index) => frame.slots[ARRAY + (value(index) & 1) as usize],
            Expression::Mix(parts) => (3 * value(&parts[0]) + value(&parts[1])) & 63,
            Expression::Choice(parts) => value(&parts[if value(&parts[0]) > 20 { 1 } else { 2 }]),
            Expression::Column => self.column,
        }
    }

    fn assign(&mut self, place: Place, frame: &mut Frame, slot: usize, value: i32) {
        frame.slots[slot] = value;
        self.note(place, frame, SLOTS[slot], value.into());
    }

    fn assign_struct(&mut self, place: Place, frame: &mut Frame, n: i32, vector: [f64; 2]) {
        (frame.slots[MEMBER], frame.vector) = (n, vector);
        self.note(place, frame, "p", json!([n, vector]));
    }

    fn note(&mut self, (file, line): Place, frame: &Frame, name: &str, value: Value) {
        let (file, function) = (FILES[file], frame.function);
        let step =
            json!({"file": file, "line": line, "function": function, "name": name, "value": value});
        self.steps.push(step);
    }
}
