//! `vkmarble check`.

mod findings;
mod json;
mod listing;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use vkmarble_glsl::harmless;

use super::options::ValueOptions;
use crate::live::Explained;
use crate::scene::{DEFAULT_SCENE, Loader, WrongChoice};
use findings::Findings;

#[derive(Args)]
pub struct Arguments {
    /// Scenes, shaders of any stage, or files that shaders include
    #[arg(value_name = "FILE", default_value = DEFAULT_SCENE)]
    files: Vec<PathBuf>,
    /// Print the errors, the warnings and the parameters as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    values: ValueOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut loader = Loader::new();
        let (mut entries, mut said, mut failures) = (Vec::new(), HashSet::new(), 0);
        for path in &self.files {
            let outcome = match Findings::of(path, &self.values, &mut loader) {
                Err(error) if error.is::<WrongChoice>() => return Err(error),
                outcome => outcome,
            };
            failures += usize::from(outcome.is_err());
            match outcome {
                _ if self.json => entries.push(json::Entry::new(path, &outcome)),
                _ if self.files.len() == 1 => return self.print(&outcome?),
                Ok(findings) => self.print(&findings)?,
                Err(error) => {
                    // Files that share an include share its errors.
                    let message = Explained(&error).to_string();
                    if said.insert(message.clone()) {
                        say!("{message}");
                    }
                    say!("{} has errors", harmless(&path.to_string_lossy()));
                }
            }
        }
        if self.json {
            json::write(io::stdout().lock(), &entries)?;
        }
        let count = self.files.len();
        ensure!(failures == 0, "files with errors: {failures} of {count}");
        Ok(())
    }

    fn print(&self, findings: &Findings) -> Result<()> {
        findings.warnings.iter().for_each(|it| say!("{it}"));
        let (mut out, name) = (io::stdout().lock(), harmless(&findings.name));
        if self.files.len() > 1 {
            writeln!(out, "== {name}")?;
        }
        listing::write(out, findings)?;
        say!("{name} has no errors");
        Ok(())
    }
}
