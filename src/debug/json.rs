//! `debug --json`.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use vkmarble_glsl::Line;
use vkmarble_glsl::probe::Value;

use super::nans::Finding;
use crate::render::{Passage, PixelTrace};

/// Raised when a key changes its meaning or goes away.
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Document<'a> {
    format: u32,
    color: Option<Json<'a>>,
    output: Option<Json<'a>>,
    draw: Option<&'a str>,
    discarded: bool,
    /// Steps that there was no room for.
    left_out: u32,
    steps: Vec<Step<'a>>,
    nan: Vec<Nan<'a>>,
}

#[derive(Serialize)]
pub struct Place<'a> {
    file: Cow<'a, str>,
    line: u32,
}

#[derive(Serialize)]
struct Step<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    function: &'a str,
    name: &'a str,
    value: Option<Json<'a>>,
}

#[derive(Serialize)]
struct Nan<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    function: &'a str,
    pixels: u64,
    pixel: &'a [u32],
    image: Option<&'a str>,
    frame: Option<u32>,
    operands: Vec<Json<'a>>,
    value: Option<Json<'a>>,
}

struct Json<'a>(&'a Value);

impl<'a> Document<'a> {
    pub fn new(traced: &'a PixelTrace, findings: &'a [Finding]) -> Self {
        let steps = traced.trace.steps().into_iter();
        let steps = steps.filter(|it| it.kind.makes_value()).map(|step| Step {
            place: Place::of(&step.line),
            function: &step.function,
            name: &step.name,
            value: step.value.as_ref().map(Json),
        });
        let origins = findings
            .iter()
            .filter(|it| it.nan.passage != Passage::Relayed);
        let nan = origins.map(|Finding { nan, frame }| Nan {
            place: Place::of(&nan.origin.line),
            function: &nan.origin.function,
            pixels: nan.pixels,
            pixel: &nan.example[..if nan.example[2] == 0 { 2 } else { 3 }],
            image: nan.image.as_deref(),
            frame: *frame,
            operands: nan.operands.iter().map(Json).collect(),
            value: nan.result.as_ref().map(Json),
        });
        Self {
            format: FORMAT,
            color: traced.color.as_ref().map(Json),
            output: traced.output.as_ref().map(Json),
            draw: traced.subject.as_ref().map(|(name, _)| name.as_str()),
            discarded: traced.is_discarded,
            left_out: traced.trace.left_out,
            steps: steps.collect(),
            nan: nan.collect(),
        }
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        writeln!(out)
    }
}

impl<'a> Place<'a> {
    pub fn of(line: &'a Line) -> Self {
        Self {
            file: line.file.path.to_string_lossy(),
            line: line.number,
        }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let is_kept = |value: &&Value| **value != Value::Omitted;
        match self.0 {
            Value::Float(number) if number.is_finite() => to.serialize_f32(*number),
            Value::Float(_) | Value::Omitted => to.collect_str(self.0),
            Value::Int(number) => to.serialize_i32(*number),
            Value::Uint(number) => to.serialize_u32(*number),
            Value::Bool(truth) => to.serialize_u8(u8::from(*truth)),
            Value::List(parts) => to.collect_seq(parts.iter().filter(is_kept).map(Json)),
            Value::Struct(members) => {
                let parts = members.iter().map(|(_, member)| member);
                to.collect_seq(parts.filter(is_kept).map(Json))
            }
        }
    }
}
