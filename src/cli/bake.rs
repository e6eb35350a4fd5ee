//! `vkmarble bake`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{progress, values};
use crate::export::{self, FileKind, Outputs};
use crate::noise::Volume;
use crate::scene::VolumeChoices;

#[derive(Args)]
pub struct Arguments {
    /// A .raw file (a byte a voxel; x runs fastest, then y, then z) or a .ktx2 file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Voxels along each axis [default: 256]
    #[arg(long, value_name = "N|XxYxZ", value_parser = values::volume_size)]
    size: Option<[u32; 3]>,
    /// The step between voxels, in cells of the finest octave [default: 0.1]
    #[arg(long, value_name = "S|X,Y,Z", value_parser = values::scale, allow_hyphen_values = true)]
    scale: Option<[f64; 3]>,
    /// Each is twice as coarse and twice as strong as the one before [default: 3]
    #[arg(long, value_name = "N")]
    octaves: Option<u32>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Self {
            size,
            scale,
            octaves,
            ..
        } = self;
        let volume = VolumeChoices {
            size,
            scale,
            octaves,
        }
        .over(Volume::default());
        let output = Outputs::default().claim(&self.output, FileKind::FOR_VOLUME)?;
        let progress = progress::bar("baking", volume.byte_len()? as u64);
        export::volume(&output, &volume, move |bytes| progress.inc(bytes as u64))?;
        let [x, y, z] = volume.size;
        Ok(writeln!(
            io::stdout(),
            "{}: {x}x{y}x{z}",
            self.output.display()
        )?)
    }
}
