//! A file's parameters and other names, as text.

use std::io::{self, Write};

use super::findings::Findings;
use crate::scene::{Parameter, Value};

pub fn write(mut out: impl Write, findings: &Findings) -> io::Result<()> {
    if let Some(read_as) = &findings.read_as {
        writeln!(out, "read as: {read_as}")?;
    }
    let parameters = findings.parameters.iter();
    let rows = Vec::from_iter(parameters.map(|(parameter, value)| row(parameter, value)));
    let [name_width, type_width, value_width] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [name, ty, value, about] in rows {
        let line = format!("{name:name_width$}  {ty:type_width$}  {value:value_width$}  {about}");
        writeln!(out, "{}", line.trim_end())?;
    }
    for (title, names) in findings.names.iter().filter(|(_, names)| !names.is_empty()) {
        let names = names.join(", ").replace(char::is_control, " ");
        writeln!(out, "{title}: {names}")?;
    }
    Ok(())
}

fn row(parameter: &Parameter, value: &Value) -> [String; 4] {
    let hints = &parameter.hints;
    let mut about = hints.description.replace(char::is_control, " ");
    if let Some([low, high]) = hints.range {
        about += &format!(" [{low} to {high}]");
    }
    if hints.is_color {
        about += " [colour]";
    }
    if hints.is_picked {
        about += " [set by a click]";
    }
    if !hints.choices.is_empty() {
        about += &format!(" [{}]", hints.choices.join(", "));
    }
    let value = if parameter.is_clock() {
        "the clock".to_owned()
    } else {
        parameter.literal(value).0
    };
    [
        parameter.name.clone(),
        parameter.ty.to_string(),
        value,
        about.trim_start().to_owned(),
    ]
}
