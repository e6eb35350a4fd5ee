//! What can be made of a view, and writing it.

use std::fs;
use std::io::{Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use vkmarble_glsl::MaterialFunction;

use super::baker::Baker;
use super::model::{Model, placement};
use super::surface::Surface;
use crate::export::{FileKind, Map, Maps, Output, Outputs};
use crate::mesh::write::gltf::Material;
use crate::output;
use crate::plural::counted;
use crate::render::build::{BuildRequest, Builder};
use crate::render::pass::Resources;
use crate::scene::{
    Blend, Choices, Draw, Extent, Loader, MeshRecipe, Scene, Unfolding, WrongChoice,
};
use crate::texels::Format;

pub const DEFAULT_MAP_SIZE: [u32; 2] = [2048; 2];
pub const MAP_SIDES: RangeInclusive<u32> = 16..=8192;

/// A small object beside a large one gets smaller maps, down to this.
const SMALLEST_SHARE: u32 = 256;

/// Beside the maps of a mesh that had to be unwrapped.
const MODEL_FILE: &str = "model.glb";

/// What a GLB of ours has within its first bytes.
const OWN_MARK: &[u8] = br#""generator":"vkmarble""#;
const START_BYTES: u64 = 256;

/// What to make of a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Product {
    /// One GLB of all that it draws.
    Model,
    /// A folder with the maps of its first material, for that draw's mesh.
    Maps,
    /// The same for a flat square that repeats.
    Tile,
}

/// What an export did, in words.
#[derive(Default)]
pub struct Written {
    /// One for each file.
    pub lines: Vec<String>,
    pub notes: Vec<String>,
}

impl Product {
    /// The draws that it is made from. It is an error if there are none.
    pub fn draws<'a>(
        self,
        scene: &'a Scene,
        choices: &Choices,
    ) -> Result<Vec<&'a Draw>, WrongChoice> {
        // An image with a size of its own, such as a shadow map, does not show the camera's view.
        let is_seen = |draw: &&Draw| {
            let targets = || draw.into.iter().map(|name| &scene.images[name]);
            scene.shows(draw, choices)
                && targets().all(|image| image.extent != Extent::Fixed)
                && (draw.into.is_empty()
                    || targets().any(|image| image.desc.format != Format::Depth))
        };
        let seen = scene.draws.iter().filter(is_seen);
        // glTF cannot add light to what is behind.
        let is_solid = |draw: &&Draw| draw.is_exported && draw.blend != Blend::Add;
        let has_material = |draw: &&Draw| draw.material() != MaterialFunction::Absent;
        let material = seen.clone().find(has_material);
        let draws = match self {
            Self::Model => Vec::from_iter(seen.filter(is_solid)),
            Self::Maps => Vec::from_iter(seen.filter(is_solid).find(has_material)),
            Self::Tile => Vec::from_iter(material),
        };
        let problem = match (self, material) {
            _ if !draws.is_empty() => return Ok(draws),
            (Self::Model, _) => {
                "this view draws nothing that a model can hold: screens, added light and draws with `export = false` are left out"
            }
            (_, None) => "no shader of this view has a `Material material(Point point)` to bake",
            (_, Some(_)) => {
                "this view has its material on no mesh to bake it for: give the draw a mesh, or add --tile"
            }
        };
        Err(WrongChoice(problem.into()))
    }

    /// Refuses a `path` that does not suit it, or at which it would destroy one of the scene's files.
    pub fn check_path(self, scene: &Scene, path: &Path) -> Result<()> {
        let mut outputs = Outputs::sparing(&scene.files);
        if self == Self::Model {
            return outputs.claim(path, &[FileKind::Glb]).map(drop);
        }
        ensure!(
            !path.exists() || path.is_dir(),
            WrongChoice(format!(
                "{} is a file, and maps need a folder",
                path.display()
            ))
        );
        // Only the bake tells whether anything glows. That file is claimed then, before any is written.
        for map in Map::ALL.into_iter().filter(|&map| map != Map::Emission) {
            outputs.claim_with_folders(&path.join(map.file_name()), &[FileKind::Png])?;
        }
        Ok(())
    }
}

impl Builder {
    /// Writes a file or a folder at `path`, with maps of `size`.
    pub fn export_view(
        &mut self,
        request: &BuildRequest,
        product: Product,
        size: [u32; 2],
        path: &Path,
    ) -> Result<Written> {
        let scene = request.scene;
        let draws = product.draws(scene, request.choices)?;
        product.check_path(scene, path)?;
        let mut export = Export {
            model: Model::new(scene, placement(scene, request.choices, draws[0])),
            baker: Baker {
                builder: self,
                request,
                loader: Loader::new(),
                resources: Resources::new(),
            },
            size,
            outputs: Outputs::sparing(&scene.files),
            written: Written::default(),
        };
        match product {
            Product::Model => export.model(&draws, path)?,
            Product::Maps => export.maps(draws[0], path)?,
            Product::Tile => {
                let maps = export.baker.bake_tile(draws[0], size)?;
                export.write_maps(&maps, None, path, 1.0)?;
            }
        }
        Ok(export.written)
    }
}

/// One export, under way.
struct Export<'a> {
    baker: Baker<'a>,
    model: Model<'a>,
    size: [u32; 2],
    outputs: Outputs,
    written: Written,
}

impl<'a> Export<'a> {
    fn model(&mut self, draws: &[&'a Draw], path: &Path) -> Result<()> {
        let output = self.outputs.claim(path, &[FileKind::Glb])?;
        let surfaces = draws.iter().map(|draw| self.baker.surfaces(draw));
        let surfaces = surfaces.collect::<Result<Vec<_>>>()?;
        let largest = surfaces
            .iter()
            .flatten()
            .map(|it| it.area)
            .fold(0.0, f64::max);
        ensure!(
            largest > 0.0,
            "the vertex shaders leave nothing of this view's meshes"
        );
        for (draw, surfaces) in draws.iter().zip(surfaces) {
            let program = self.baker.bake_program(draw, Unfolding::Mesh)?;
            if draw.material() == MaterialFunction::Absent {
                let path = draw.shaders[1].path.display();
                let note = format!(
                    "{path} has no `material`, so `{}` is baked as it looks, with its light",
                    draw.name
                );
                self.written.notes.push(note);
            }
            for mut surface in surfaces.into_iter().filter(|it| it.area > 0.0) {
                let share = (surface.area / largest).sqrt();
                let size = self.size.map(|side| {
                    let wanted = ((f64::from(side) * share) as u32).next_power_of_two();
                    wanted.max(SMALLEST_SHARE).min(side)
                });
                self.lay_out(&mut surface, size)?;
                let material = self.baker.bake(&program, &surface, size)?.to_material()?;
                self.model.add(surface, material);
            }
        }
        self.write_model(&output)
    }

    fn maps(&mut self, draw: &'a Draw, folder: &Path) -> Result<()> {
        let Some(mut surface) = self.baker.surfaces(draw)?.into_iter().next() else {
            bail!("the draw `{}` shows no copy of any mesh", draw.name);
        };
        let program = self.baker.bake_program(draw, Unfolding::Mesh)?;
        let is_unwrapped = self.lay_out(&mut surface, self.size)?;
        let model = is_unwrapped.then(|| self.claim_model(folder)).transpose()?;
        let maps = self.baker.bake(&program, &surface, self.size)?;
        let material = is_unwrapped.then(|| maps.to_material()).transpose()?;
        let scale = self.model.placement.radius;
        self.write_maps(&maps, material.as_ref(), folder, scale)?;
        if let Some((output, material)) = model.zip(material) {
            self.model.add(surface, material);
            self.write_model(&output)?;
        }
        Ok(())
    }

    /// The user did not name this file, so it may take the place only of an earlier export.
    fn claim_model(&mut self, folder: &Path) -> Result<Output> {
        let path = folder.join(MODEL_FILE);
        let output = self.outputs.claim_with_folders(&path, &[FileKind::Glb])?;
        let mut start = Vec::new();
        if let Ok(file) = fs::File::open(&path) {
            file.take(START_BYTES).read_to_end(&mut start)?;
            ensure!(
                memchr::memmem::find(&start, OWN_MARK).is_some(),
                WrongChoice(format!(
                    "the unwrapped model would replace {}, which another program made: name another folder",
                    path.display()
                ))
            );
        }
        Ok(output)
    }

    /// Says whether it took new UVs.
    fn lay_out(&mut self, surface: &mut Surface, size: [u32; 2]) -> Result<bool> {
        let fault = surface.lay_out(size)?;
        // No one expects UVs of a contour, or needs to hear of each small plant.
        let is_model = matches!(
            self.baker.request.scene.meshes[surface.name],
            MeshRecipe::File(_)
        );
        if let Some(fault) = fault.filter(|_| is_model && surface.poses.is_none()) {
            let note = format!("the model `{}` {fault}, so it is unwrapped", surface.name);
            self.written.notes.push(note);
        }
        Ok(fault.is_some())
    }

    fn write_model(&mut self, output: &Output) -> Result<()> {
        let document = &self.model.document;
        output::write(output, |file| document.write(file))?;
        let objects = document
            .nodes
            .iter()
            .filter(|node| node.shape.is_some())
            .count();
        self.written.lines.push(format!(
            "{}: {}, {} triangles",
            output.path().display(),
            counted(objects as u64, "object"),
            self.model.triangle_count()
        ));
        Ok(())
    }

    /// `scale` takes heights from model units to those of the mesh's own file. The PNGs that
    /// `material` has of these maps are not encoded again.
    fn write_maps(
        &mut self,
        maps: &Maps,
        material: Option<&Material>,
        folder: &Path,
        scale: f64,
    ) -> Result<()> {
        let mut files = Vec::new();
        for map in Map::ALL {
            let path = folder.join(map.file_name());
            if map != Map::Emission || !maps.emission.is_empty() {
                files.push((
                    map,
                    self.outputs.claim_with_folders(&path, &[FileKind::Png])?,
                ));
            } else if path.exists() {
                let note = format!(
                    "this material does not glow, so {} is not its own",
                    path.display()
                );
                self.written.notes.push(note);
            }
        }
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let write = |(map, output): &(Map, Output)| {
            output::write(output, |file| {
                match material.and_then(|it| map.png_in(it)) {
                    Some(png) => Ok(file.write_all(png)?),
                    None => maps.write_png(*map, file),
                }
            })
        };
        files.par_iter().try_for_each(write)?;

        let [width, height] = maps.size;
        for (map, output) in files {
            let meaning = match map {
                Map::BaseColor => "sRGB".into(),
                Map::Normal => "tangent space, +Y up".into(),
                Map::Orm => "occlusion, roughness, metallic".into(),
                Map::Height => match maps.height_range().map(|it| (f64::from(it) * scale) as f32) {
                    [low, high] if high > low => format!("black is {low}, and white is {high}"),
                    _ => "flat".into(),
                },
                Map::Emission => format!("sRGB, at a strength of {}", maps.emission_strength()),
            };
            let path = output.path().display();
            self.written
                .lines
                .push(format!("{path}: {width}x{height}, {meaning}"));
        }
        Ok(())
    }
}
