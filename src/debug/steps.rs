//! A trace as text: the lines that ran, each with its values as a comment.

use std::fmt;

use vkmarble_glsl::probe::{Loop, Node, Step, StepKind};
use vkmarble_glsl::{Line, harmless};

use super::words::{coordinates, excerpt, in_words, short_place};
use crate::plural::counted;
use crate::render::PixelTrace;

const DIGITS: usize = 6;
/// Comments start in this column of the code, unless it is longer.
const COMMENT_COLUMN: usize = 56;

pub struct TraceReport<'a> {
    pub traced: &'a PixelTrace,
    pub pixel: [u32; 3],
}

struct Row<'a> {
    /// A remark has none.
    line: Option<&'a Line>,
    depth: usize,
    notes: Vec<String>,
}

struct Rows<'a> {
    rows: Vec<Row<'a>>,
    depth: usize,
    /// How many loops are open.
    loops: usize,
    left_out: u32,
}

impl fmt::Display for TraceReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (traced, pixel) = (self.traced, coordinates(self.pixel));
        match &traced.subject {
            Some((name, place)) => {
                let path = harmless(&place.path.to_string_lossy());
                write!(f, "`{}` at {pixel}, in {path}", harmless(name))?;
                if let Some(invocation) = traced.invocation.filter(|&it| it != self.pixel) {
                    write!(f, ", by invocation {}", coordinates(invocation))?;
                }
                writeln!(f, "\n")?;
                self.write_rows(f)?;
                writeln!(f)?;
            }
            None => writeln!(f, "nothing is drawn at {pixel}")?,
        }
        if traced.is_discarded {
            writeln!(f, "the fragment is discarded")?;
        }
        if let Some(output) = traced.output.as_ref().filter(|_| traced.is_mixed) {
            writeln!(
                f,
                "output {output}, which blending or MSAA mixes with others"
            )?;
        }
        if let Some(color) = &traced.color {
            writeln!(f, "color {color}")?;
        }
        for other in &traced.others {
            let other = harmless(other);
            writeln!(
                f,
                "`{other}` is drawn there earlier: see it with --draw {other}"
            )?;
        }
        Ok(())
    }
}

impl TraceReport<'_> {
    fn write_rows(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let trace = &self.traced.trace;
        let mut rows = Rows {
            rows: Vec::new(),
            depth: 0,
            loops: 0,
            left_out: trace.left_out,
        };
        rows.add_all(&trace.nodes);
        let places = rows.rows.iter().map(|row| row.line.map(short_place));
        let places = Vec::from_iter(places.map(Option::unwrap_or_default));
        let width = places
            .iter()
            .map(|it| it.chars().count())
            .max()
            .unwrap_or(0);
        for (row, place) in rows.rows.iter().zip(places) {
            let (indent, notes) = ("  ".repeat(row.depth), row.notes.join(", "));
            let code = row.line.map(|line| format!("{indent}{}", excerpt(line)));
            match code {
                None => writeln!(f, "{place:width$}  {indent}{notes}")?,
                Some(code) if notes.is_empty() => writeln!(f, "{place:width$}  {code}")?,
                Some(code) => writeln!(f, "{place:width$}  {code:COMMENT_COLUMN$}  // {notes}")?,
            }
        }
        Ok(())
    }
}

impl<'a> Rows<'a> {
    fn add_all(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Step(step) => self.add_step(step),
                Node::Call(call) => {
                    // The host calls the entry point from no line of the user's.
                    let is_nested = call.line != call.signature || !self.rows.is_empty();
                    if call.line != call.signature {
                        self.row_of(&call.line);
                    }
                    self.depth += usize::from(is_nested);
                    self.row_of(&call.signature);
                    call.arguments.iter().for_each(|step| self.add_step(step));
                    self.add_all(&call.nodes);
                    self.depth -= usize::from(is_nested);
                }
                Node::Loop(whole) => self.add_loop(whole),
                Node::Gap => {
                    let steps = counted(self.left_out.into(), "step");
                    self.remark(format!("… {steps} are left out here, for want of room"));
                }
            }
        }
    }

    fn add_step(&mut self, step: &'a Step) {
        let row = self.row_of(&step.line);
        row.notes
            .extend((step.kind != StepKind::Jump).then(|| in_words(step, DIGITS)));
    }

    /// Within another loop it folds sooner, since their rounds multiply.
    fn add_loop(&mut self, whole: &'a Loop) {
        let (most, first) = if self.loops == 0 { (5, 2) } else { (3, 1) };
        let count = whole.rounds.len();
        self.row_of(&whole.line);
        self.loops += 1;
        for (index, round) in whole.rounds.iter().enumerate() {
            if count <= most || index < first || index + 1 == count {
                self.remark(format!("round {}:", round.number));
                self.depth += 1;
                self.add_all(&round.nodes);
                self.depth -= 1;
            } else if index == first {
                self.remark(format!("… {} more rounds", count - first - 1));
            }
        }
        self.loops -= 1;
    }

    /// The latest row, if it is of this line.
    fn row_of(&mut self, line: &'a Line) -> &mut Row<'a> {
        let (line, depth) = (Some(line), self.depth);
        if !self
            .rows
            .last()
            .is_some_and(|it| (it.line, it.depth) == (line, depth))
        {
            let notes = Vec::new();
            self.rows.push(Row { line, depth, notes });
        }
        self.rows.last_mut().expect("there is one now")
    }

    fn remark(&mut self, text: String) {
        self.rows.push(Row {
            line: None,
            depth: self.depth,
            notes: vec![text],
        });
    }
}
