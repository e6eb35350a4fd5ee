//! `vkmarble new`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::scene::{DEFAULT_SCENE, make_folder};

#[derive(Args)]
pub struct Arguments {
    /// A new folder, or one with only hidden files, a README and a licence
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The built-in scene to copy
    #[arg(long, value_name = "SCENE", default_value = DEFAULT_SCENE)]
    from: String,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let source = make_folder(&self.folder, &self.from)?;
        writeln!(io::stdout(), "{source}")?;
        say!(
            "Open the folder with vkmarble, then edit its files. The comments in scene.toml say where to start."
        );
        Ok(())
    }
}
