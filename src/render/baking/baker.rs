//! Running one of a scene's draws with other shaders around its own, into images for the host.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use vkmarble_glsl::Shader;

use crate::gpu::{self, Buffer, GraphicsSpec, Pipeline, Topology};
use crate::mesh::Mesh;
use crate::render::build::{BuildRequest, Builder, Cancelled, Detail, spec_of, upload};
use crate::render::pass::{
    GpuDraw, OneOff, PassInputs, Pipelines, Quality, Resources, Shapes, Targets,
};
use crate::render::readback::Download;
use crate::scene::{DEFAULT_SIZE, Draw, Loader, names_used_by};
use crate::texels::Format;

/// Rows are drawn this many texels at a time, so that no draw is long and no image is large.
const BAND_TEXELS: u32 = 1 << 20;

/// A band has this many samples a texel, or fewer.
const SAMPLES: usize = 4;

pub struct Baker<'a> {
    pub builder: &'a mut Builder,
    pub request: &'a BuildRequest<'a>,
    pub loader: Loader,
    /// Those that have been needed so far.
    pub resources: Resources,
}

/// A draw's shaders with their wrappers, ready to run.
pub struct Program {
    /// With those shaders.
    pub draw: Draw,
    targets: Targets,
    pipeline: Arc<Pipeline>,
}

/// Which copies of a mesh to draw.
#[derive(Clone)]
pub struct Copies {
    pub instances: Option<Arc<Buffer>>,
    pub range: Range<u32>,
}

impl Baker<'_> {
    /// Makes the image or the buffer that shaders call `name`, if it is not there yet.
    pub fn fetch(&mut self, name: &str) -> Result<()> {
        if !self.resources.contains_key(name) {
            let found = self
                .builder
                .resources_with(self.request, name, DEFAULT_SIZE)?;
            self.resources.extend(found);
        }
        Ok(())
    }

    pub fn program(
        &mut self,
        draw: &Draw,
        shaders: [Arc<Shader>; 2],
        topology: Topology,
        formats: [Format; 2],
    ) -> Result<Program> {
        for name in shaders.iter().flat_map(|shader| names_used_by(shader)) {
            self.fetch(name)?;
        }
        let mut draw = draw.clone();
        draw.shaders = shaders;
        let targets = Targets::for_data(&formats, false);
        let spec = GraphicsSpec {
            topology,
            cull: gpu::Cull::None,
            blend: gpu::Blend::Replace,
            ..spec_of(&draw, &targets)
        };
        let (name, shaders) = (
            format!("export {}", draw.name),
            draw.shaders.each_ref().map(|it| &**it),
        );
        let pipeline = Pipeline::graphics(&self.builder.gpu.device, &name, shaders, &spec)?;
        Ok(Program {
            draw,
            targets,
            pipeline,
        })
    }

    /// Draws into two images of `size`, and gives them to `take` some rows at a time, from the top.
    /// The last band may reach past the end.
    pub fn run(
        &self,
        program: &Program,
        (mesh, details): (&Mesh, &[Detail]),
        copies: &Copies,
        size: [u32; 2],
        mut take: impl FnMut([Download; 2]),
    ) -> Result<()> {
        let (gpu, BuildRequest { scene, choices, .. }) = (&self.builder.gpu, *self.request);
        let name = format!("export {}", program.draw.name);
        let rows = (BAND_TEXELS / size[0]).clamp(1, size[1]);
        let draw = GpuDraw {
            draw: program.draw.clone(),
            label: None,
            pipelines: Pipelines::new(program.pipeline.clone(), None),
            shapes: Shapes {
                parts: vec![(upload(gpu, &name, mesh, details)?, copies.range.clone())],
                instances: copies.instances.clone(),
            },
        };
        let (targets, band) = (program.targets.clone(), [size[0], rows]);
        let mut pass = OneOff::new(gpu, &name, vec![draw], targets, band, &self.resources)?;
        let vertices = 3 * mesh.triangles.len() * copies.range.len();
        let limit = gpu.limit(SAMPLES * (size[0] * rows) as usize + vertices);
        let values = scene.values(choices);
        for first_row in (0..size[1]).step_by(rows as usize) {
            ensure!(!(self.request.is_cancelled)(), Cancelled);
            let inputs = PassInputs {
                scene,
                values: &values,
                camera: scene
                    .view(choices)
                    .map(|(_, view)| view.camera)
                    .unwrap_or_default(),
                moment: self.request.moment,
                size,
                quality: Quality::Full,
                pixel: Some([0, first_row]),
            };
            pass.draw(&inputs, limit).with_context(|| {
                format!("cannot bake {}", program.draw.shaders[1].path.display())
            })?;
            take([pass.read(0)?, pass.read(1)?]);
        }
        Ok(())
    }
}

impl Copies {
    /// The one that is `index` after the first.
    pub fn only(&self, index: u32) -> Self {
        let start = self.range.start + index;
        Self {
            instances: self.instances.clone(),
            range: start..start + 1,
        }
    }
}
