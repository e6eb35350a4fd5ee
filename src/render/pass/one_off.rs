//! Draws that are no part of a frame, into images of their own that the host reads.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::bound::{BoundPass, PassInputs};
use super::gpu_scene::{GpuDraw, GpuPass, GpuWork, Targets};
use super::scratch::Scratch;
use super::storage::{Output, Resources};
use crate::gpu::{Commands, Image, ImageUse, Label, Resource};
use crate::render::context::Gpu;
use crate::render::readback::{self, Download};
use crate::scene::Round;
use crate::texels::{Format, ImageDesc};

pub struct OneOff<'a> {
    gpu: &'a Gpu,
    bound: BoundPass,
    images: Vec<Arc<Image>>,
    commands: Commands,
}

impl Targets {
    /// Images that hold numbers, so with no MSAA and no meaning in their alpha.
    pub fn for_data(colors: &[Format], has_depth: bool) -> Self {
        Self {
            colors: colors.iter().copied().collect(),
            has_depth,
            samples: 1,
            is_transparent: false,
        }
    }
}

impl<'a> OneOff<'a> {
    /// Makes an image of `size` for each colour of `targets`. `resources` has all that `draws` read.
    pub fn new(
        gpu: &'a Gpu,
        name: &str,
        draws: Vec<GpuDraw>,
        targets: Targets,
        size: [u32; 2],
        resources: &Resources,
    ) -> Result<Self> {
        let (device, mut resources) = (&gpu.device, resources.clone());
        let (mut outputs, mut images) = (Vec::new(), Vec::new());
        for (index, &format) in targets.colors.iter().enumerate() {
            let desc = ImageDesc::flat(size, format);
            let image = Image::new(device, name, desc, ImageUse::Picture)?;
            let name = format!("<target {index}>");
            resources.insert(name.clone(), Resource::Image(image.clone()));
            images.push(image);
            outputs.push(Output {
                name,
                ..Output::picture(format)
            });
        }
        let pass = Arc::new(GpuPass {
            label: Label::new(name),
            place: draws[0].draw.place.clone(),
            outputs,
            work: GpuWork::Draws {
                draws,
                targets,
                background: [0.0; 4],
            },
        });
        Ok(Self {
            gpu,
            bound: BoundPass::new(device, &pass, &resources, &mut Scratch::new(device))?,
            images,
            commands: Commands::new(device, name)?,
        })
    }

    /// Clears the images, draws, and waits up to `limit` for that.
    pub fn draw(&mut self, inputs: &PassInputs, limit: Duration) -> Result<()> {
        let bound = &self.bound;
        self.commands.run(&bound.pass.label, limit, |recording| {
            bound.record(recording, inputs, Round::ONLY, bound.parts());
            Ok(())
        })
    }

    pub fn read(&self, index: usize) -> Result<Download> {
        readback::image(self.gpu, &self.images[index], 0..1)
    }
}
