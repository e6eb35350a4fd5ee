//! `vkmarble new`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::values;
use crate::scene::{DEFAULT_SCENE, Source, copy_to_folder, is_built_in, make_folder};

#[derive(Args)]
pub struct Arguments {
    /// A new folder, or one with only hidden files, a README and a licence
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The built-in scene to copy, or a shader or a Shadertoy export to make a scene of
    #[arg(long, value_name = "SCENE", default_value = DEFAULT_SCENE)]
    from: PathBuf,
    /// Attach a picture, a sound or a video to a channel of that shader
    #[arg(long, value_name = "N=FILE", value_parser = values::channel)]
    channel: Vec<(u32, PathBuf)>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let name = self.from.to_string_lossy();
        // A mistyped name gets the nearest scene's, and a mistyped path does not.
        let is_path = self.from.exists() || name.contains(['.', '/', '\\']);
        let source = if is_path && !is_built_in(&name) {
            let original = Source {
                channels: self.channel.into_iter().collect(),
                ..Source::find(&self.from)?
            };
            let (source, problems) = copy_to_folder(&self.folder, &original)?;
            problems.iter().for_each(|problem| say!("{problem}"));
            source
        } else {
            ensure!(self.channel.is_empty(), "--channel is for `--from FILE`");
            make_folder(&self.folder, &name)?
        };
        writeln!(io::stdout(), "{source}")?;
        say!("Open the folder with vkmarble, then edit its files. Start at scene.toml.");
        Ok(())
    }
}
