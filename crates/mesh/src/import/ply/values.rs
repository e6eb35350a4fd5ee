//! The numbers in the body of a PLY file. An f64 holds any index exactly.

use std::str::SplitAsciiWhitespace;

use anyhow::{Context, Result, ensure};

use super::header::Kind;
use crate::import::text;

const CUT_SHORT: &str = "the file is cut short, or the count in its header is too large";

const TOO_LONG: &str = "there are more rows than the header counts";

pub trait Values {
    fn begin_row(&mut self) -> Result<()>;

    fn next(&mut self, kind: Kind) -> Result<f64>;

    /// A count that is too small would drop faces, or read vertices as faces.
    fn expect_end(&mut self) -> Result<()>;

    /// What goes before an error in the current row.
    fn place(&self) -> String;
}

pub struct Binary<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Binary<'a> {
    pub fn new(rest: &'a [u8], is_big_endian: bool) -> Self {
        Self {
            rest,
            is_big_endian,
        }
    }

    /// The next bytes, with the least significant first.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&(mut bytes), rest) = self.rest.split_first_chunk().context(CUT_SHORT)?;
        self.rest = rest;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl Values for Binary<'_> {
    fn begin_row(&mut self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn next(&mut self, kind: Kind) -> Result<f64> {
        Ok(match kind {
            Kind::I8 => i8::from_le_bytes(self.take()?).into(),
            Kind::U8 => u8::from_le_bytes(self.take()?).into(),
            Kind::I16 => i16::from_le_bytes(self.take()?).into(),
            Kind::U16 => u16::from_le_bytes(self.take()?).into(),
            Kind::I32 => i32::from_le_bytes(self.take()?).into(),
            Kind::U32 => u32::from_le_bytes(self.take()?).into(),
            Kind::I64 => i64::from_le_bytes(self.take()?) as f64,
            Kind::U64 => u64::from_le_bytes(self.take()?) as f64,
            Kind::F32 => f32::from_le_bytes(self.take()?).into(),
            Kind::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    fn expect_end(&mut self) -> Result<()> {
        ensure!(
            self.rest
                .iter()
                .all(|byte| *byte == 0 || byte.is_ascii_whitespace()),
            TOO_LONG
        );
        Ok(())
    }

    fn place(&self) -> String {
        String::new()
    }
}

/// Has one row on each line.
pub struct Text<'a, Lines> {
    lines: Lines,
    number: usize,
    words: SplitAsciiWhitespace<'a>,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Text<'a, Lines> {
    pub fn new(lines: Lines) -> Self {
        Self {
            lines,
            number: 0,
            words: "".split_ascii_whitespace(),
        }
    }
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Values for Text<'a, Lines> {
    fn begin_row(&mut self) -> Result<()> {
        let is_row = |line: &str| !line.is_empty() && !line.starts_with("comment");
        let (number, line) = self
            .lines
            .find(|(_, line)| is_row(line.trim_ascii_start()))
            .context(CUT_SHORT)?;
        (self.number, self.words) = (number, line.split_ascii_whitespace());
        Ok(())
    }

    fn next(&mut self, _: Kind) -> Result<f64> {
        let word = self.words.next();
        text::number(word.context("the line has fewer numbers than the header says")?)
    }

    fn expect_end(&mut self) -> Result<()> {
        let has_more = self.begin_row().is_ok() && self.next(Kind::F64).is_ok();
        ensure!(!has_more, "line {}: {TOO_LONG}", self.number);
        Ok(())
    }

    fn place(&self) -> String {
        match self.number {
            0 => String::new(),
            number => format!("line {number}: "),
        }
    }
}
