//! The lines that make NaNs and infinities, in the form of a compiler's errors.

use std::fmt;

use vkmarble_glsl::harmless;

use super::words::{coordinates, excerpt};
use crate::plural::counted;
use crate::render::{Nan, Passage};

pub struct Finding {
    pub nan: Nan,
    /// The frame that it arose in, if that is before the one that was asked for.
    pub frame: Option<u32>,
}

pub struct NanReport<'a>(pub &'a [Finding]);

impl fmt::Display for NanReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return writeln!(f, "no NaN or infinity reaches the output");
        }
        let is_relayed = |it: &&Finding| it.nan.passage == Passage::Relayed;
        let (relays, origins): (Vec<_>, Vec<_>) = self.0.iter().partition(is_relayed);
        origins.iter().chain(&relays).try_for_each(|it| it.fmt(f))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nan, frame } = self;
        let (line, operation) = (&nan.origin.line, nan.origin.operation.with(&nan.operands));
        let result = nan.result.as_ref().map(ToString::to_string);
        let result = result.unwrap_or("NaN or infinite".to_owned());
        match &nan.passage {
            Passage::Made => writeln!(f, "{line}: {operation} is {result}")?,
            Passage::Relayed => writeln!(f, "{line}: note: it is read here, from {operation}")?,
            Passage::Inherited(_) => writeln!(
                f,
                "{line}: {operation} is {result}, which an earlier run left there"
            )?,
        }
        writeln!(f, "    {}", excerpt(line))?;
        write!(
            f,
            "    in {}, for {}",
            nan.origin.function,
            counted(nan.pixels, "pixel")
        )?;
        write!(f, ", such as --pixel {}", coordinates(nan.example))?;
        if let Some(image) = &nan.image {
            write!(f, " --image {}", harmless(image))?;
        }
        if let Some(frame) = frame {
            write!(f, " --frame {frame}")?;
        }
        writeln!(f)
    }
}
