//! `vkmarble export`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::options::{DeviceOptions, ValueOptions};
use super::values;
use crate::export::{self, FileKind};
use crate::render::{Builder, Order};
use crate::scene::{Loader, Moment, Source, WrongChoice, unknown};
use crate::texels::Shape;

#[derive(Args)]
pub struct Arguments {
    /// A built-in scene, a folder, or a scene.toml
    scene: PathBuf,
    /// One of the scene's images, as `vkmarble check` lists them
    name: String,
    /// 2D: .png or .exr, and for one channel also .r16. 3D or cube: .ktx2 or .raw
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Bake a 2D compute image at this size
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    values: ValueOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut scene = self
            .values
            .load(&mut Loader::new(), &Source::find(&self.scene)?)?;
        let (choices, moment) = (self.values.choices(), Moment::at(self.values.time()?));
        let Some(image) = Arc::make_mut(&mut scene).images.get_mut(&self.name) else {
            return Err(WrongChoice(unknown("image", &self.name, scene.images.keys())).into());
        };
        FileKind::of(&self.output, FileKind::for_layout(image.layout))?;
        if let Some([width, height]) = self.size {
            if image.shader().is_none() || image.layout.shape != Shape::D2 {
                return Err(WrongChoice(
                    "--size is for a 2D image that a compute shader bakes".into(),
                )
                .into());
            }
            image.layout.size = [width, height, 1];
        }
        self.device.validating(None, |gpu| {
            let texels = Builder::new(&gpu.open()?)?.read_image(
                &Order::new(&scene, &choices, moment),
                &self.name,
                0..u32::MAX,
            )?;
            // Some formats record neither the size nor the range.
            let ([width, height, slices], [low, high]) = (texels.layout.size, texels.range());
            let depth = if texels.layout.shape == Shape::D2 {
                String::new()
            } else {
                format!("x{slices}")
            };
            export::image(&self.output, texels)?;
            Ok(writeln!(
                io::stdout(),
                "{}: {width}x{height}{depth}, values from {low} to {high}",
                self.output.display()
            )?)
        })
    }
}
