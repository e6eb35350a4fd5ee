//! The numbers in the body of a PLY file. An f64 holds any index exactly.

use std::cell::OnceCell;

use anyhow::{Context, Result, ensure};

use super::header::Kind;
use crate::import::text::{self, Lines, Words};

const CUT_SHORT: &str = "the file is cut short, or the count in its header is too large";

const TOO_LONG: &str = "there are more rows than the header counts";

pub trait Values {
    fn begin_row(&mut self) {}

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

/// Rows of words, parted by any white space.
pub struct Text<'a> {
    words: Words<'a>,
    body: Lines<'a>,
    row_count: u64,
    has_line_per_row: OnceCell<bool>,
    is_at_row_start: bool,
}

fn is_comment(text: &str) -> bool {
    text.starts_with("comment")
}

impl<'a> Text<'a> {
    pub fn new(body: Lines<'a>, row_count: u64) -> Self {
        Self {
            words: Words::new(body.clone()),
            body,
            row_count,
            has_line_per_row: OnceCell::new(),
            is_at_row_start: true,
        }
    }

    /// If so, a short line is a fault, and a long one has columns that its header leaves out. The
    /// lines are counted only once one is found that does not end with its row.
    #[cold]
    fn has_line_per_row(&self) -> bool {
        *self.has_line_per_row.get_or_init(|| {
            let lines = self.body.clone().map(|(_, line)| line.trim_ascii());
            let rows = lines.filter(|line| !line.is_empty() && !is_comment(line));
            rows.count() as u64 == self.row_count
        })
    }

    fn word_on_later_line(&mut self) -> Result<&'a str> {
        ensure!(
            self.is_at_row_start || !self.has_line_per_row(),
            "the line has fewer numbers than the header says"
        );
        loop {
            match self.words.next().context(CUT_SHORT)? {
                word if is_comment(word) => self.words.skip_line(),
                word => return Ok(word),
            }
        }
    }
}

impl Values for Text<'_> {
    fn begin_row(&mut self) {
        if self.words.on_line.clone().next().is_some() && self.has_line_per_row() {
            self.words.skip_line();
        }
        self.is_at_row_start = true;
    }

    #[inline]
    fn next(&mut self, _: Kind) -> Result<f64> {
        let word = match self.words.on_line.next() {
            Some(word) => word,
            None => self.word_on_later_line()?,
        };
        self.is_at_row_start = false;
        text::number(word)
    }

    fn expect_end(&mut self) -> Result<()> {
        self.begin_row();
        let has_more = self.next(Kind::F64).is_ok();
        ensure!(!has_more, "{}{TOO_LONG}", self.place());
        Ok(())
    }

    fn place(&self) -> String {
        format!("line {}: ", self.words.line)
    }
}
