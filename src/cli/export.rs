//! `vkmarble export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{DeviceOptions, FrameOptions, ValueOptions};
use super::{progress, values};
use crate::output::FileKind;
use crate::render::{
    BuildRequest, Builder, DEFAULT_MAP_SIZE, DEFAULT_SIZE, Item, MAP_SIDES, OpeningGpu,
    PictureSpec, Product, Sort,
};
use crate::scene::{Choices, Draw, Extent, Loader, Recipe, Scene, WrongChoice};
use crate::texels::{ImageDesc, Shape};

#[derive(Args)]
pub struct Arguments {
    /// A built-in scene, a folder, a scene.toml or a fragment shader
    scene: PathBuf,
    /// One of the scene's images, buffers, meshes or instance lists, as `vkmarble check` lists them
    /// [default: all that the view draws]
    #[arg(conflicts_with = "maps")]
    name: Option<String>,
    /// The view: .glb. Any image: .ktx2 or .raw. 2D image: also .png or .exr, and for one channel
    /// .r16. Mesh: .glb, .obj or .stl. Buffer: .raw. Instances: .csv
    #[arg(short, long, value_name = "FILE", required_unless_present = "maps")]
    output: Option<PathBuf>,
    /// Bake the first material to texture maps in this folder, for its mesh's UVs
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    maps: Option<PathBuf>,
    /// Bake those maps for a flat square that repeats
    #[arg(long, requires = "maps", conflicts_with_all = ["output", "mesh"])]
    tile: bool,
    /// The size of the maps [default: 2048], or of a 2D image. For an image that follows the
    /// picture, this is the picture's size
    #[arg(long, value_name = "N|WxH", value_parser = values::image_size)]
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
        self.device.validating(|gpu| {
            let gpu = gpu.start_opening();
            let source = self.values.source(&self.scene)?;
            let scene = self.values.load(&mut Loader::new(), &source)?;
            match (&self.name, &self.output, &self.maps) {
                (Some(name), Some(file), _) => self.item(gpu, scene, name, file),
                (None, Some(file), _) => self.view(gpu, &scene, Product::Model, file),
                (.., Some(folder)) if self.tile => self.view(gpu, &scene, Product::Tile, folder),
                (.., Some(folder)) => self.view(gpu, &scene, Product::Maps, folder),
                (_, None, None) => unreachable!("clap asks for one of them"),
            }
        })
    }

    fn view(
        &self,
        gpu: OpeningGpu,
        scene: &Arc<Scene>,
        product: Product,
        path: &Path,
    ) -> Result<()> {
        let (choices, size) = (self.values.choices(), self.size.unwrap_or(DEFAULT_MAP_SIZE));
        let (least, most) = MAP_SIDES.into_inner();
        ensure!(
            size.iter().all(|side| MAP_SIDES.contains(side)),
            WrongChoice(format!("maps have from {least} to {most} texels a side"))
        );
        product.check_path(scene, path)?;
        product.draws(scene, &choices)?;
        let request = self.request(scene, &choices)?;
        let progress = progress::spinner("baking");
        let mut builder = Builder::new(&gpu.wait()?, PictureSpec::default())?;
        let written = builder.export_view(&request, product, size, path)?;
        drop(progress);
        written.notes.iter().for_each(|note| say!("note: {note}"));
        Ok(writeln!(io::stdout(), "{}", written.lines.join("\n"))?)
    }

    fn item(&self, gpu: OpeningGpu, mut scene: Arc<Scene>, name: &str, file: &Path) -> Result<()> {
        let may_mean_view = scene.view_names().any(|view| view == name)
            && FileKind::of(file, &[FileKind::Glb]).is_ok()
            && !scene.meshes.contains_key(name);
        ensure!(
            !may_mean_view,
            WrongChoice(format!(
                "`{name}` is not a mesh. For the view, write `--view {name}`"
            ))
        );
        let (item, output) = Item::claim(&scene, name, file)?;
        let size = self.resize(Arc::make_mut(&mut scene), &item)?;
        let choices = self.values.choices();
        let request = self.request(&scene, &choices)?;
        let progress = progress::spinner("exporting");
        let mut builder = Builder::new(&gpu.wait()?, PictureSpec::default())?;
        let description = builder.export_claimed(&request, &item, &output, size)?;
        drop(progress);
        if let Some(displacement) = item.displacement(&scene) {
            say!("note: the file has the mesh undisplaced. {displacement}");
        }
        Ok(writeln!(io::stdout(), "{description}")?)
    }

    fn request<'a>(&self, scene: &'a Arc<Scene>, choices: &'a Choices) -> Result<BuildRequest<'a>> {
        let timeline = self.frame.timeline(self.values.time()?, false);
        let moment = timeline.moment(self.frame.frame.unwrap_or(0));
        Ok(BuildRequest {
            timeline: Some(timeline),
            ..BuildRequest::new(scene, choices, moment)
        })
    }

    /// Applies `--size`, and gives the picture's size.
    fn resize(&self, scene: &mut Scene, item: &Item) -> Result<[u32; 2], WrongChoice> {
        let Some(size) = self.size else {
            return Ok(DEFAULT_SIZE);
        };
        values::within_picture_limits(size)
            .map_err(|error| WrongChoice(format!("--size: {error}")))?;
        let is_shared = |draw: &Draw| draw.into.len() > 1 && draw.into.contains(&item.name);
        let is_alone = !scene.draws.iter().any(is_shared);
        (scene.images.values_mut()).for_each(|image| image.refine(size));
        let image = scene.images.get_mut(&item.name);
        match image.filter(|image| item.sort == Sort::Image && image.desc.shape == Shape::D2) {
            Some(image) if image.extent != Extent::Fixed => Ok(size),
            Some(image) if image.ladder.is_some() => Err(WrongChoice(format!(
                "`{}` works from coarse to fine at sizes of its own: give --size to an image that reads it",
                item.name
            ))),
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
