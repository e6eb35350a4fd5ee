//! The costs of functions and lines, as tables and as keys of the profile's JSON.

use std::fmt;

use serde::Serialize;

use super::json::Place;
use super::words::{excerpt, short_place};
use crate::render::Costs;

const SHOWN_ROWS: usize = 15;

pub struct CostTables<'a> {
    pub costs: &'a Costs,
    /// What was counted, such as `frame 0`.
    pub subject: &'a str,
}

#[derive(Serialize)]
pub struct LineCosts<'a> {
    functions: Vec<Function<'a>>,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    own: f64,
    total: f64,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    runs: f64,
    share: f64,
}

impl<'a> LineCosts<'a> {
    pub fn new(costs: &'a Costs) -> Self {
        let functions = costs.functions.iter().map(|it| Function {
            name: &it.name,
            place: it.line.as_ref().map(Place::of),
            own: it.own,
            total: it.total,
        });
        let lines = costs.lines.iter().map(|it| Line {
            place: Place::of(&it.line),
            runs: it.runs,
            share: it.share,
        });
        Self {
            functions: functions.collect(),
            lines: lines.collect(),
        }
    }
}

impl fmt::Display for CostTables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { costs, subject } = self;
        writeln!(
            f,
            "\nThe work of {subject}. Runs are exact counts, and shares are estimates."
        )?;
        let functions = &costs.functions[..costs.functions.len().min(SHOWN_ROWS)];
        let width = functions.iter().map(|it| it.name.len()).max().unwrap_or(0);
        writeln!(f, "\n   total     own  function")?;
        for function in functions {
            let (total, own, name) = (100.0 * function.total, 100.0 * function.own, &function.name);
            let place = function.line.as_ref().map(short_place);
            let place = place.unwrap_or("the code that the host adds".to_owned());
            writeln!(f, "  {total:5.1}%  {own:5.1}%  {name:width$}  {place}")?;
        }
        let lines = costs
            .lines
            .iter()
            .take(SHOWN_ROWS)
            .filter(|it| it.share > 0.0);
        let lines = Vec::from_iter(lines.map(|it| (it, short_place(&it.line))));
        let width = lines
            .iter()
            .map(|(_, place)| place.len())
            .max()
            .unwrap_or(0);
        writeln!(f, "\n   share  runs a pixel  line")?;
        for (line, place) in lines {
            let (share, runs, code) = (100.0 * line.share, line.runs, excerpt(&line.line));
            writeln!(f, "  {share:5.1}%  {runs:12.2}  {place:width$}  {code}")?;
        }
        Ok(())
    }
}
