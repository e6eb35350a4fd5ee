//! Filling the images and buffers that change only when their ingredients do.

use anyhow::Result;

use super::pieces;
use super::plan::Plan;
use super::request::BuildRequest;
use super::uploads;
use crate::gpu::Resource;
use crate::render::context::Gpu;
use crate::render::pass::{BoundPass, GpuGroup, PassInputs, Quality, Resources, Scratch, Storage};
use crate::render::timer::FrameTimer;
use crate::scene::{Camera, Moment, Pace, Pass, Recipe, Rung, Supplier, halved};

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
    let is_cancelled = request.patience();
    let run = |passes: &[BoundPass], rounds, round_count, timer: &mut FrameTimer| {
        let bake = pieces::Bake {
            label: &group.label,
            passes,
            rounds,
            round_count,
            inputs: &inputs,
        };
        bake.run(gpu, timer, &is_cancelled)
    };
    let outputs = || group.passes.iter().flat_map(|pass| &pass.outputs);
    let ladder = outputs().find_map(|output| plan.ladder(&output.name));
    let rungs = match &ladder {
        Some(ladder) => ladder.rungs().collect(),
        None => vec![Rung {
            halvings: 0,
            rounds: group.repeat.rounds(),
        }],
    };
    let mut made = Resources::new();
    for Rung { halvings, rounds } in rungs {
        let mut resources = baked.clone();
        for output in outputs() {
            let storage = match output.storage {
                Storage::Image(desc, purpose) if halvings > 0 => {
                    Storage::Image(halved(desc, halvings), purpose)
                }
                storage => storage,
            };
            for name in output.names() {
                resources.insert(name.clone(), storage.create(&gpu.device, name)?);
            }
        }
        // A rung's first round finds the coarser rung's images under `previous_`.
        let first = u32::from(!made.is_empty());
        if first > 0 {
            let mut resources = resources.clone();
            for output in outputs() {
                resources.extend(output.previous.clone().zip(made.remove(&output.name)));
            }
            let mut passes = bind(gpu, group, &resources)?;
            passes.iter_mut().for_each(BoundPass::leave_previous);
            run(&passes, 0..first, rounds, timer)?;
        }
        if first < rounds {
            run(&bind(gpu, group, &resources)?, first..rounds, rounds, timer)?;
        }
        let is_kept =
            |name: &String| plan.picture.is_probed || outputs().any(|it| it.name == *name);
        let names = outputs().flat_map(|output| output.names());
        let kept = names.filter(|name| is_kept(name));
        made = kept
            .map(|name| (name.clone(), resources[name].clone()))
            .collect();
    }
    Ok(made)
}

fn bind(gpu: &Gpu, group: &GpuGroup, resources: &Resources) -> Result<Vec<BoundPass>> {
    let scratch = &mut Scratch::new(&gpu.device);
    let passes = group.passes.iter();
    passes
        .map(|pass| BoundPass::new(&gpu.device, pass, resources, scratch))
        .collect()
}
