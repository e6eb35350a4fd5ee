//! From a scene's images, buffers and draws to its passes, with every name checked.

use vkmarble_glsl::{Diagnostic, Place, Sampler, Scalar, Shader, StorageBuffer};

use super::ladders;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::passes::names_used_by;
use crate::scene::schedule::{Influences, schedule};
use crate::scene::{
    Draw, Extent, Group, Image, PREVIOUS, Pass, Read, ReadKind, Recipe, Repeat, Scene, Work, frame,
    unknown,
};
use crate::texels::{Format, Shape};

/// The passes of `scene`, in groups and in order. The picture's is the last. `start` stands for it.
pub fn groups(scene: &Scene, start: &Place) -> Loaded<Vec<Group>> {
    if let Some((name, buffer)) = (scene.buffers.iter()).find(|it| scene.images.contains_key(it.0))
    {
        let message = format!("`{name}` names both an image and a buffer: rename one");
        return refuse(&buffer.place, message);
    }
    let mut passes = Vec::<Pass>::new();
    for (name, image) in &scene.images {
        let (work, writes) = match &image.recipe {
            Recipe::Perlin(_) | Recipe::File(_) | Recipe::Input(_) => {
                (Work::Upload, vec![name.clone()])
            }
            Recipe::Compute(dispatch) => (Work::Dispatch(dispatch.clone()), vec![name.clone()]),
            Recipe::Drawn if passes.iter().any(|pass| pass.writes.contains(name)) => continue,
            Recipe::Drawn if scene.is_stored_into(name) => continue,
            Recipe::Drawn => {
                let targets = targets_with(scene, name, image)?;
                let draws = scene.draws.iter().filter(|draw| draw.into == targets);
                let stored = draws.flat_map(Draw::stores).map(|store| store.name.clone());
                let writes = targets.iter().cloned().chain(stored).collect();
                (draws_into(scene, &targets), writes)
            }
        };
        passes.push(pass(scene, work, writes, image.repeat, &image.place)?);
    }
    for (name, buffer) in &scene.buffers {
        let work = Work::Dispatch(buffer.dispatch.clone());
        let writes = vec![name.clone()];
        passes.push(pass(scene, work, writes, buffer.repeat, &buffer.place)?);
    }
    let picture = draws_into(scene, &[]);
    passes.push(pass(scene, picture, Vec::new(), Repeat::ONCE, start)?);
    let influences = Vec::from_iter(passes.iter().map(|pass| influences(scene, pass)));
    let groups = schedule(&passes, &influences)?;
    (groups.iter()).try_for_each(|group| ladders::check(scene, group))?;
    Ok(groups)
}

/// The `into` of the draws that fill the image `name`.
fn targets_with(scene: &Scene, name: &String, image: &Image) -> Loaded<Vec<String>> {
    let Some(first) = scene.draws.iter().find(|draw| draw.into.contains(name)) else {
        return refuse(
            &image.place,
            format!(
                "the image `{name}` needs exactly one of `perlin`, `compute`, `file`, `fragment`, `audio`, `video` and `keyboard`, or a draw with `into = \"{name}\"`"
            ),
        );
    };
    let shares = |draw: &&Draw| draw.into.iter().any(|name| first.into.contains(name));
    match (scene.draws.iter().filter(shares)).find(|draw| draw.into != first.into) {
        None => Ok(first.into.clone()),
        Some(other) => {
            let message = "draws that share an image must have the same `into`";
            let error = Diagnostic::error(&other.place, message);
            Err(error.note(&first.place, "this is the other").into())
        }
    }
}

/// An image's own fragment shader comes first, and then the draws in the file's order.
fn draws_into(scene: &Scene, targets: &[String]) -> Work {
    let all = 0..scene.draws.len();
    let mut draws = Vec::from_iter(all.filter(|&index| scene.draws[index].into == targets));
    draws.sort_by_key(|&index| !scene.draws[index].meshes.is_empty());
    Work::Draws(draws)
}

fn pass(
    scene: &Scene,
    work: Work,
    writes: Vec<String>,
    repeat: Repeat,
    place: &Place,
) -> Loaded<Pass> {
    let mut reads = Vec::new();
    match &work {
        Work::Upload => {}
        Work::Dispatch(dispatch) => {
            reads = reads_of(scene, &dispatch.shader, None)?;
            // Its own buffer is what it writes, and no input.
            reads.retain(|read| read.kind == ReadKind::Previous || read.name != writes[0]);
        }
        Work::Draws(draws) => {
            for &index in draws {
                let draw = &scene.draws[index];
                for shader in &draw.shaders {
                    reads.extend(reads_of(scene, shader, Some(index))?);
                }
                let meshes = draw.meshes.iter();
                let contours = meshes.filter_map(|(name, _)| scene.meshes[name].image());
                let lists = draw.instances.iter();
                let lists = lists.map(|name| scene.instances[name].image.as_str());
                reads.extend(contours.chain(lists).map(|name| Read {
                    name: name.to_owned(),
                    kind: ReadKind::Current,
                    draw: Some(index),
                }));
            }
        }
    }
    let mut name = writes.first().map_or("picture", String::as_str).to_owned();
    // Timings add up all that has one name.
    if (scene.draws.iter()).any(|draw| draw.name == name && !draw.meshes.is_empty()) {
        name += " pass";
    }
    Ok(Pass {
        name,
        work,
        writes,
        reads,
        repeat,
        place: place.clone(),
    })
}

/// It checks that each is in the scene, and fits.
pub fn reads_of(scene: &Scene, shader: &Shader, draw: Option<usize>) -> Loaded<Vec<Read>> {
    for sampler in &shader.interface.samplers {
        check_sampler(scene, sampler)?;
    }
    for block in &shader.interface.buffers {
        check_block(scene, block)?;
    }
    let resolved = names_used_by(shader).filter_map(|name| scene.resolve(name));
    let read = |(name, kind): (&str, ReadKind)| Read {
        name: name.to_owned(),
        kind,
        draw,
    };
    Ok(resolved.map(read).collect())
}

fn check_sampler(scene: &Scene, sampler: &Sampler) -> Loaded<()> {
    let resolved = scene.resolve(&sampler.name);
    let found = resolved.and_then(|(name, kind)| Some((name, kind, scene.images.get(name)?)));
    let Some((name, kind, image)) = found else {
        let name = sampler.name.strip_prefix(PREVIOUS).unwrap_or(&sampler.name);
        let problem = unknown("image", name, scene.images.keys());
        let message = format!("{problem} (A sampler reads the [image.{name}] of scene.toml.)");
        return refuse(&sampler.place, message);
    };
    let (shape, format) = (image.desc.shape, image.desc.format);
    let fits = (sampler.shape, sampler.scalar) == (shape, format.scalar())
        && (format == Format::Depth || !sampler.is_shadow);
    let is_uploaded = matches!(image.recipe, Recipe::Perlin(_) | Recipe::File(_));
    let message = if !fits {
        let prefix = match format.scalar() {
            Scalar::Int => "n isampler",
            Scalar::Uint => " usampler",
            Scalar::Float | Scalar::Bool => " sampler",
        };
        let suffix = match shape {
            Shape::D2 => "2D",
            Shape::D3 => "3D",
            Shape::Cube => "Cube",
        };
        format!("the image `{name}` needs a{prefix}{suffix}")
    } else if kind == ReadKind::Previous && is_uploaded {
        format!("the image `{name}` never changes, so it has no `{PREVIOUS}{name}`")
    } else {
        return Ok(());
    };
    let error = Diagnostic::error(&sampler.place, message);
    Err(error.note(&image.place, "it is made here").into())
}

fn check_block(scene: &Scene, block: &StorageBuffer) -> Loaded<()> {
    let resolved = scene.resolve(&block.name);
    let Some(buffer) = resolved.and_then(|(name, _)| scene.buffers.get(name)) else {
        let name = block.name.strip_prefix(PREVIOUS).unwrap_or(&block.name);
        let problem = unknown("buffer", name, scene.buffers.keys());
        let message = format!("{problem} (A block reads the [buffer.{name}] of scene.toml.)");
        return refuse(&block.place, message);
    };
    if (block.header_bytes, block.stride) == (buffer.header_bytes, buffer.stride) {
        return Ok(());
    }
    let message = format!(
        "`{}` has elements of {} bytes from byte {} here, but {} writes elements of {} bytes from byte {}: declare it in a file that both include",
        block.name,
        block.stride,
        block.header_bytes,
        buffer.dispatch.shader.path.display(),
        buffer.stride,
        buffer.header_bytes
    );
    refuse(&block.place, message)
}

fn influences(scene: &Scene, pass: &Pass) -> Influences {
    let is_sized =
        |name: &String| (scene.images.get(name)).is_none_or(|it| it.extent == Extent::Fixed);
    let mut influences = Influences {
        view: pass.writes.is_empty() || !pass.writes.iter().all(is_sized),
        is_read_back: pass.writes.iter().any(|name| scene.is_read_back(name)),
        ..Influences::default()
    };
    let mut shaders: Vec<&Shader> = Vec::new();
    match &pass.work {
        Work::Upload => {
            influences.clock = matches!(scene.images[&pass.writes[0]].recipe, Recipe::Input(_));
        }
        Work::Dispatch(dispatch) => {
            let shader = &dispatch.shader;
            let mut blocks = shader.interface.buffers.iter();
            let loads = blocks.any(|block| block.name == pass.writes[0] && block.reads)
                || shader.interface.storage_images.iter().any(|it| it.reads);
            influences.own_contents = !dispatch.clears && (loads || frame::reads_iteration(shader));
            influences.view |= frame::reads_resolution(shader);
            shaders.push(shader);
        }
        Work::Draws(draws) => {
            influences.is_drawn = true;
            for draw in draws.iter().map(|&index| &scene.draws[index]) {
                // The vertex shader of an image's own triangle gives the same from any camera.
                let skipped = usize::from(draw.meshes.is_empty());
                shaders.extend(draw.shaders[skipped..].iter().map(|shader| &**shader));
            }
        }
    }
    for shader in shaders {
        let counts_frames = frame::reads_iteration(shader) && !pass.repeat.restarts();
        influences.clock |= scene.follows_clock(shader) || counts_frames;
        influences.view |= frame::reads_camera(shader) || frame::reads_mouse(shader);
    }
    influences
}
