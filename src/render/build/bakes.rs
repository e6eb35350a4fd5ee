//! Filling the images and buffers that change only when their ingredients do.

use anyhow::Result;

use super::pieces;
use super::plan::Plan;
use super::request::BuildRequest;
use super::uploads;
use crate::gpu::Resource;
use crate::render::context::Gpu;
use crate::render::pass::{BoundPass, GpuGroup, PassInputs, Quality, Resources, Scratch};
use crate::render::timer::FrameTimer;
use crate::scene::{Camera, Moment, Pace, Pass, Recipe, Supplier};

/// Makes the image that the host has the texels of.
pub fn upload(gpu: &Gpu, plan: &Plan, pass: &Pass, moment: &Moment) -> Result<Resources> {
    let output = plan.outputs(pass).remove(0);
    let resource = output.storage.create(&gpu.device, &output.name)?;
    if let Resource::Image(image) = &resource {
        uploads::image(gpu, &output.name, image, |bytes| {
            match plan.image(&output.name).recipe {
                Recipe::Perlin(volume) => volume.bake_into(bytes)?,
                Recipe::File(picture) => bytes.copy_from_slice(&picture.contents.bytes),
                Recipe::Input(input) => {
                    let mut supplier = Supplier::new(&input, Pace::Exact);
                    supplier.move_to(moment)?;
                    bytes.copy_from_slice(supplier.texels());
                }
                Recipe::Compute(_) | Recipe::Drawn => unreachable!("the GPU fills these"),
            }
            Ok(())
        })?;
    }
    Ok(Resources::from([(output.name, resource)]))
}

/// Runs all the rounds of `group`, which may read what is in `baked`, and gives what it wrote.
pub fn run(
    gpu: &Gpu,
    plan: &Plan,
    request: &BuildRequest,
    group: &GpuGroup,
    baked: &Resources,
    timer: &mut FrameTimer,
) -> Result<Resources> {
    let mut resources = baked.clone();
    let mut made = Resources::new();
    for output in group.passes.iter().flat_map(|pass| &pass.outputs) {
        for name in output.names() {
            resources.insert(name.clone(), output.storage.create(&gpu.device, name)?);
        }
        let kept = output
            .names()
            .filter(|&name| plan.picture.is_probed || *name == output.name);
        made.extend(kept.map(|name| (name.clone(), resources[name].clone())));
    }
    let scratch = &mut Scratch::new(&gpu.device);
    let passes = group.passes.iter();
    let passes = passes.map(|pass| BoundPass::new(&gpu.device, pass, &resources, scratch));
    // A shader that reads the camera or the picture's size is never in a bake.
    let inputs = PassInputs {
        scene: plan.scene,
        values: &plan.values,
        camera: Camera::default(),
        moment: request.moment,
        size: [1, 1],
        quality: Quality::Full,
        pixel: None,
    };
    let bake = pieces::Bake {
        label: &group.label,
        passes: &passes.collect::<Result<Vec<_>>>()?,
        rounds: group.repeat.rounds(),
        inputs: &inputs,
    };
    bake.run(gpu, timer, &request.patience())?;
    Ok(made)
}
