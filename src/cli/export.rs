//! `vkmarble export`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::options::{DeviceOptions, ValueOptions};
use super::{progress, values};
use crate::render::{BuildRequest, Builder, Item, Sort};
use crate::scene::{Loader, Moment, WrongChoice};
use crate::texels::Shape;

#[derive(Args)]
pub struct Arguments {
    /// A built-in scene, a folder, or a scene.toml
    scene: PathBuf,
    /// One of the scene's images, meshes or instance lists, as `vkmarble check` lists them
    name: String,
    /// 2D image: .png or .exr, and for one channel .r16. 3D or cube image: .ktx2 or .raw. Mesh:
    /// .glb, .obj or .stl. Instances: .csv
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
            .load(&mut Loader::new(), &self.values.source(&self.scene)?)?;
        let (choices, moment) = (self.values.choices(), Moment::at(self.values.time()?));
        let (item, _) = Item::claim(&scene, &self.name, &self.output)?;
        if let Some([width, height]) = self.size {
            let image = Arc::make_mut(&mut scene).images.get_mut(&self.name);
            let image = image.filter(|image| {
                item.sort == Sort::Image
                    && image.shader().is_some()
                    && image.desc.shape == Shape::D2
            });
            let wrong =
                || WrongChoice("--size is for a 2D image that a compute shader bakes".into());
            image.ok_or_else(wrong)?.desc.size = [width, height, 1];
        }
        self.device.validating(None, |gpu| {
            let order = BuildRequest::new(&scene, &choices, moment);
            let progress = progress::spinner("exporting");
            let description =
                Builder::new(&gpu.open()?)?.export(&order, &self.name, &self.output)?;
            drop(progress);
            if let Some(displacement) = item.displacement(&scene) {
                say!("note: the file has the mesh undisplaced. {displacement}");
            }
            Ok(writeln!(io::stdout(), "{description}")?)
        })
    }
}
