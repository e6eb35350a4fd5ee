//! Reading the `[[draw]]` tables, and the images' own fragment shaders.

use std::path::PathBuf;
use std::sync::Arc;

use vkmarble_glsl::{Files, MaterialFunction, STUDIO_WRAPPER, Shader, Stage};

use super::reading::Reading;
use super::runs;
use super::targets::{check_shaders, outputs_for, targets};
use crate::mesh::{Primitive, Treatment};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{DrawEntry, Manifest};
use crate::scene::spanned::Spanned;
use crate::scene::{Blend, Cull, Draw, MeshRecipe, STUDIO_VIEW, Scene};

/// In the library. It tells a material about its points.
const STUDIO_VERTEX: &str = "studio/surface.vert";

const MAX_DRAWS: usize = 64;
const MAX_COPIES: u32 = 1 << 24;

pub fn add_all(manifest: &Manifest, scene: &mut Scene, reading: &mut Reading) -> Loaded<()> {
    if manifest.draw.len() + manifest.image.len() + manifest.buffer.len() + manifest.mesh.len() == 0
    {
        return refuse(
            &reading.document.start(),
            "the scene is empty: it needs a [[draw]] with a `mesh` and a `fragment` shader",
        );
    }
    (reading.document).check_count("draws", &manifest.draw, MAX_DRAWS)?;
    for spanned in &manifest.draw {
        let entry = spanned.get_ref();
        let fragment = match reading
            .source
            .fragment
            .as_ref()
            .filter(|_| scene.draws.is_empty())
        {
            Some(bare) => {
                let shader = reading.compile(bare, Stage::Fragment)?;
                if let Some(mesh) = entry.mesh.as_ref().filter(|_| shader.is_shadertoy) {
                    scene.meshes.insert(
                        mesh.get_ref().clone(),
                        MeshRecipe::Primitive(Primitive::Screen),
                    );
                }
                Some(shader)
            }
            None => own_fragment(entry, reading)?,
        };
        let mut draw = load(spanned, fragment, scene, reading)?;
        if scene.draws.iter().any(|other| other.name == draw.name) {
            match entry.name {
                Some(_) => {
                    return refuse(
                        &reading.document.place(spanned),
                        format!(
                            "two draws are named `{}`, and timings need to tell them apart",
                            draw.name
                        ),
                    );
                }
                None => draw.name = format!("{} {}", draw.name, scene.draws.len() + 1),
            }
        }
        scene.draws.push(draw);
    }
    let of_images = of_images(manifest, scene, reading)?;
    scene.draws.extend(of_images);
    Ok(())
}

/// A draw for each image that has a fragment shader.
pub fn of_images(manifest: &Manifest, scene: &Scene, reading: &mut Reading) -> Loaded<Vec<Draw>> {
    let mut draws = Vec::new();
    for (name, entry) in &manifest.image {
        if let Some(path) = &entry.get_ref().fragment {
            draws.push(full_screen(name, path, scene, reading)?);
        }
    }
    Ok(draws)
}

/// A draw with the shaders that its table names.
pub fn load_named(
    spanned: &Spanned<DrawEntry>,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let fragment = own_fragment(spanned.get_ref(), reading)?;
    load(spanned, fragment, scene, reading)
}

/// `draw` again, for the studio's view, and lit from its `material` in place of its `main`.
pub fn in_studio(draw: &Draw, scene: &Scene, reading: &mut Reading) -> Loaded<Draw> {
    let [vertex, fragment] =
        [STUDIO_VERTEX, STUDIO_WRAPPER].map(|name| reading.files.library(name));
    let vertex = reading.vertex_wrapper(&vertex, draw.moved_by.as_deref())?;
    let fragment =
        reading.compile_wrapped(&draw.shaders[1].path, Some(&fragment), Stage::Fragment)?;
    let draw = Draw {
        name: format!("{} in the studio", draw.name),
        into: Vec::new(),
        views: Some(vec![STUDIO_VIEW.into()]),
        is_in_studio: true,
        shaders: stages(vertex, fragment),
        ..draw.clone()
    };
    check_shaders(&draw, scene)?;
    Ok(draw)
}

/// The geometry of `subject`, drawn as a table with `for_materials` says.
pub fn for_material(
    spanned: &Spanned<DrawEntry>,
    subject: &Draw,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let (entry, place) = (spanned.get_ref(), reading.document.place(spanned));
    let (Some(name), Some(wrapper), None, None) =
        (&entry.name, &entry.vertex, &entry.mesh, &entry.instances)
    else {
        return refuse(
            &place,
            "a draw with `for_materials` has a `name` and a `vertex` shader, and no mesh",
        );
    };
    let inherited = [
        ("count", entry.count.is_some()),
        ("views", entry.views.is_some()),
        ("subdivide", entry.subdivide.is_some()),
    ];
    if let Some((key, _)) = inherited.iter().find(|(_, is_given)| *is_given) {
        let message =
            format!("remove `{key}`: a draw with `for_materials` has that of the draw it repeats");
        return refuse(&place, message);
    }
    let wrapper = reading.source.base().join(wrapper.get_ref());
    let vertex = reading.vertex_wrapper(&wrapper, subject.moved_by.as_deref())?;
    let into = targets(entry.into.as_ref(), scene, reading.document)?;
    let fragment = own_fragment(entry, reading)?;
    let fragment = or_depth_only(fragment, &into, spanned, scene, reading)?;
    let draw = Draw {
        name: name.clone(),
        into,
        is_in_studio: false,
        is_exported: false,
        shaders: stages(vertex, fragment),
        cull: entry.cull.unwrap_or(Cull::None),
        blend: entry.blend,
        place,
        ..subject.clone()
    };
    check_shaders(&draw, scene)?;
    Ok(draw)
}

fn own_fragment(entry: &DrawEntry, reading: &mut Reading) -> Loaded<Option<Arc<Shader>>> {
    let path = entry.fragment.as_ref();
    path.map(|path| reading.shader(path, Stage::Fragment))
        .transpose()
}

/// A draw that writes only depths needs no fragment shader of its own.
fn or_depth_only(
    fragment: Option<Arc<Shader>>,
    into: &[String],
    spanned: &Spanned<DrawEntry>,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Arc<Shader>> {
    match fragment {
        Some(fragment) => Ok(fragment),
        None if outputs_for(into, scene).is_empty() => {
            reading.stock_shader("depth.frag", Stage::Fragment)
        }
        None => refuse(
            &reading.document.place(spanned),
            "this table needs the key `fragment`",
        ),
    }
}

/// The draw that fills the image `name` with the full-screen shader at `path`.
fn full_screen(
    name: &str,
    path: &Spanned<PathBuf>,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let is_taken = scene.draws.iter().any(|draw| draw.name == name);
    let vertex = reading.stock_shader("screen.vert", Stage::Vertex)?;
    let fragment = reading.shader(path, Stage::Fragment)?;
    if fragment.material == MaterialFunction::Alone {
        let message = "an image's shader needs a `main`: a material is for a [[draw]] with a mesh";
        return refuse(&reading.document.place(path), message);
    }
    let draw = Draw {
        name: format!("{name}{}", if is_taken { " pass" } else { "" }),
        meshes: Vec::new(),
        instances: None,
        count: 1,
        into: vec![name.to_owned()],
        is_welded: false,
        has_own_vertex_shader: false,
        moved_by: None,
        is_in_studio: false,
        is_exported: false,
        shaders: stages(vertex, fragment),
        cull: Cull::None,
        blend: Blend::Opaque,
        views: None,
        place: reading.document.place(path),
    };
    check_shaders(&draw, scene)?;
    Ok(draw)
}

/// Loads a draw whose `fragment` shader, if it has one, is compiled already.
fn load(
    spanned: &Spanned<DrawEntry>,
    fragment: Option<Arc<Shader>>,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let (entry, document) = (spanned.get_ref(), reading.document);
    if entry.for_materials {
        return refuse(
            &document.place(spanned),
            "`for_materials` is for the studio's own manifest",
        );
    }
    let (subject, names) = match (&entry.mesh, &entry.instances) {
        (Some(mesh), None) => (mesh, vec![document.find("mesh", mesh, &scene.meshes)?.0]),
        (None, Some(list)) => (
            list,
            document
                .find("instances", list, &scene.instances)?
                .1
                .meshes
                .clone(),
        ),
        _ => {
            return refuse(
                &document.place(spanned),
                "a draw needs exactly one of `mesh` and `instances`",
            );
        }
    };
    let recipes = || names.iter().map(|name| &scene.meshes[name]);
    let is_instanced = entry.instances.is_some();
    let is_screen = !is_instanced && recipes().all(MeshRecipe::is_screen);
    let own = match &entry.vertex {
        Some(path) => Some(reading.shader(path, Stage::Vertex)?),
        None if is_instanced => Some(reading.stock_shader("instance.vert", Stage::Vertex)?),
        None if is_screen => Some(reading.stock_shader("screen.vert", Stage::Vertex)?),
        None => None,
    };
    let into = targets(entry.into.as_ref(), scene, document)?;
    let fragment = or_depth_only(fragment, &into, spanned, scene, reading)?;
    let moved_by = own.as_ref().map(|shader| shader.path.clone());
    let displaces_along_normal = own
        .as_ref()
        .is_some_and(|it| it.interface.displaces_along_normal);
    let is_in_studio = fragment.material == MaterialFunction::Alone;
    let vertex = match own {
        _ if is_in_studio => {
            reading.vertex_wrapper(&reading.files.library(STUDIO_VERTEX), moved_by.as_deref())?
        }
        Some(own) => own,
        None => reading.stock_shader("surface.vert", Stage::Vertex)?,
    };
    let count = match &entry.count {
        None => 1,
        Some(count) if is_instanced => {
            let message = "`count` is for a `mesh`: instances have one copy for each texel";
            return refuse(&document.place(count), message);
        }
        Some(count) => runs::within("count", count, 1..=MAX_COPIES, document)?,
    };

    let treatment = |recipe: &MeshRecipe| {
        let model = match recipe {
            MeshRecipe::File(model) => Some(&model.contents),
            _ => None,
        };
        let is_subdivided = model.is_some()
            && entry
                .subdivide
                .unwrap_or(entry.vertex.is_some() && !is_instanced && count == 1);
        Treatment {
            is_subdivided,
            // A welded draw is lit by its directions, so those must keep their detail.
            is_evened: is_subdivided && !displaces_along_normal,
            is_two_sided: entry.cull.is_none() && model.is_some_and(|model| !model.is_closed),
            is_standing: is_instanced,
        }
    };
    let is_sheet = |recipe: &MeshRecipe| matches!(recipe, MeshRecipe::Primitive(primitive) if !primitive.is_closed());
    let views = entry.views.as_ref().map(|views| {
        views
            .iter()
            .map(|view| Ok(document.find("view", view, &scene.views)?.0))
            .collect::<Loaded<_>>()
    });
    let draw = Draw {
        count,
        into,
        place: document.place(spanned),
        name: entry.name.as_ref().unwrap_or(subject.get_ref()).clone(),
        meshes: names
            .iter()
            .cloned()
            .zip(recipes().map(treatment))
            .collect(),
        instances: is_instanced.then(|| subject.get_ref().clone()),
        is_welded: !is_instanced && displaces_along_normal,
        has_own_vertex_shader: entry.vertex.is_some(),
        moved_by,
        is_in_studio,
        is_exported: !is_screen && entry.export != Some(false),
        shaders: stages(vertex, fragment),
        cull: entry.cull.unwrap_or(if recipes().any(is_sheet) {
            Cull::None
        } else {
            Cull::Back
        }),
        blend: entry.blend,
        views: views.transpose()?,
    };
    check_shaders(&draw, scene)?;
    Ok(draw)
}

fn stages(vertex: Arc<Shader>, fragment: Arc<Shader>) -> [Arc<Shader>; 2] {
    let fragment = vkmarble_glsl::match_by_name(&vertex, fragment);
    [vertex, fragment]
}
