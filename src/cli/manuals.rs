//! `vkmarble completions` and `vkmarble man`, which both describe the command line.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::CommandLine;

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

#[derive(Args)]
pub struct Man {
    /// Where to write them
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // Into memory first, because the generator panics at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut CommandLine::command(),
            "vkmarble",
            &mut script,
        );
        Ok(io::stdout().write_all(&script)?)
    }
}

impl Man {
    pub fn run(self) -> Result<()> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(CommandLine::command(), &self.folder))
            .with_context(|| format!("cannot write in {}", self.folder.display()))
    }
}
