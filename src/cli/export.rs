//! `vkmarble export`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::options::{DeviceOptions, FrameOptions, ValueOptions};
use super::{progress, values};
use crate::render::{
    BuildRequest, Builder, DEFAULT_SIZE, FrameTimer, Item, PictureSpec, Player, Renderer, Sort,
};
use crate::scene::{CameraChoices, Draw, Extent, Loader, Recipe, Scene, WrongChoice};
use crate::texels::{ImageDesc, Shape};

#[derive(Args)]
pub struct Arguments {
    /// A built-in scene, a folder, or a scene.toml
    scene: PathBuf,
    /// One of the scene's images, buffers, meshes or instance lists, as `vkmarble check` lists them
    name: String,
    /// Any image: .ktx2 or .raw. 2D image: also .png or .exr, and for one channel .r16. Mesh:
    /// .glb, .obj or .stl. Buffer: .raw. Instances: .csv
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Make a 2D image at this size. For one that follows the picture, this is the picture's size
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    frame: FrameOptions,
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
        let (item, _) = Item::claim(&scene, &self.name, &self.output)?;
        let size = self.resize(Arc::make_mut(&mut scene), &item)?;
        let choices = self.values.choices();
        let timeline = self.frame.timeline(self.values.time()?, false);
        let index = self.frame.frame.unwrap_or(0);
        self.device.validating(|gpu| {
            let progress = progress::spinner("exporting");
            let gpu = gpu.open()?;
            let is_resource = matches!(item.sort, Sort::Image | Sort::Buffer);
            let request = BuildRequest {
                wants_picture: false,
                also: is_resource.then_some(&self.name),
                ..BuildRequest::new(&scene, &choices, timeline.moment(index))
            };
            let builder = Builder::new(&gpu, PictureSpec::default())?;
            let mut player = Player::new(builder, &request, CameraChoices::default())?;
            if is_resource && !scene.is_baked(&self.name) {
                let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off())?;
                player.play_to(&mut renderer, size, timeline, index)?;
            }
            let snapshot = player.snapshot();
            let request = BuildRequest {
                snapshot: snapshot.as_ref(),
                ..request
            };
            let description = player.builder.export(&request, &self.name, &self.output)?;
            drop(progress);
            if let Some(displacement) = item.displacement(&scene) {
                say!("note: the file has the mesh undisplaced. {displacement}");
            }
            Ok(writeln!(io::stdout(), "{description}")?)
        })
    }

    /// Applies `--size`, and gives the picture's size.
    fn resize(&self, scene: &mut Scene, item: &Item) -> Result<[u32; 2], WrongChoice> {
        let Some(size) = self.size else {
            return Ok(DEFAULT_SIZE);
        };
        let is_shared = |draw: &Draw| draw.into.len() > 1 && draw.into.contains(&item.name);
        let is_alone = !scene.draws.iter().any(is_shared);
        let image = scene.images.get_mut(&item.name);
        match image.filter(|image| item.sort == Sort::Image && image.desc.shape == Shape::D2) {
            Some(image) if image.extent != Extent::Fixed => Ok(size),
            Some(image)
                if is_alone && matches!(image.recipe, Recipe::Compute(_) | Recipe::Drawn) =>
            {
                image.desc = ImageDesc::flat(size, image.desc.format);
                Ok(DEFAULT_SIZE)
            }
            _ => Err(WrongChoice(
                "--size is for a 2D image that a compute shader bakes, or that draws fill alone"
                    .into(),
            )),
        }
    }
}
