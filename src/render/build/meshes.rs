//! Making a draw's triangles: its meshes, and its instances.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::cache::{Cache, Key};
use super::details::{Detail, Details};
use super::keeping::Keeper;
use super::plan::Plan;
use super::request::{BuildRequest, Cancelled};
use super::uploads;
use crate::gpu::Buffer;
use crate::mesh::contour::{self, ContourError, Field};
use crate::mesh::{Instance, Mesh, Primitive, Treatment};
use crate::profile::{Cost, CostKind};
use crate::render::context::Gpu;
use crate::render::pass::{Geometry, Resources, Shapes};
use crate::render::readback::{self, Download};
use crate::scene::{Draw, HeightMap, MeshRecipe, Scene};

/// A buffer of instances, sorted by mesh, and the range of each mesh in it.
type Placed = (Arc<Buffer>, Vec<Range<u32>>);

/// Makes meshes and lists of instances, and keeps the last of each name.
pub struct MeshBuilder {
    gpu: Gpu,
    /// By the mesh's name and its treatment.
    meshes: Cache<Geometry>,
    instances: Cache<Placed>,
    height_maps: Cache<Arc<HeightMap>>,
    /// For the draws that have no mesh of their own.
    screen: Option<Geometry>,
}

impl MeshBuilder {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            meshes: Cache::new(),
            instances: Cache::new(),
            height_maps: Cache::new(),
            screen: None,
        }
    }

    pub fn forget_all_but(&mut self, scene: &Scene) {
        let mut names = HashSet::new();
        for draw in &scene.draws {
            let meshes = draw.meshes.iter();
            names.extend(meshes.map(|(name, treatment)| treated(name, *treatment, draw)));
        }
        self.meshes.retain(|kept| names.contains(kept));
        self.instances
            .retain(|name| scene.instances.contains_key(name));
    }

    /// The heights that the camera must stay above, if the plan has a ground.
    pub fn height_map(&mut self, plan: &Plan, baked: &Resources) -> Result<Option<Arc<HeightMap>>> {
        let Some(ground) = plan.ground else {
            return Ok(None);
        };
        let map = self
            .height_maps
            .get_or_make("ground", plan.ground_key(ground), || {
                let texels = download(&self.gpu, baked, &ground.image)?.into_texels();
                Ok(Arc::new(HeightMap::new(ground, &texels)))
            });
        map.map(Some)
    }

    /// `baked` has the images that the draw's meshes and instances are made from.
    pub fn shapes(
        &mut self,
        draw: &Draw,
        request: &BuildRequest,
        plan: &Plan,
        baked: &Resources,
        mut keeper: Option<&mut Keeper>,
        costs: &mut Vec<Cost>,
    ) -> Result<Shapes> {
        let gpu = &self.gpu;
        let mut geometries = Vec::new();
        for (name, treatment) in &draw.meshes {
            let treated = treated(name, *treatment, draw);
            let key = Key::of((plan.mesh_key(name), treatment));
            geometries.push(self.meshes.get_or_make(&treated, key, || {
                Cost::of(costs, CostKind::Mesh, &treated, || {
                    let is_kept = plan.scene.meshes[name].image().is_some();
                    let make = || mesh_of(gpu, request, baked, name);
                    let mesh = match keeper.as_deref_mut().filter(|_| is_kept) {
                        Some(keeper) => Cow::Owned(keeper.contour(
                            name,
                            plan.mesh_key(name),
                            || Ok(make()?.into_owned()),
                        )?),
                        None => make()?,
                    };
                    let mesh = treatment.apply(mesh);
                    let (mesh, details) = Details::read_by(&draw.shaders[0]).of(mesh);
                    upload(gpu, &treated, &mesh, &details)
                })
            })?);
        }
        if draw.meshes.is_empty() {
            if self.screen.is_none() {
                self.screen = Some(upload(gpu, "screen", &Primitive::Screen.mesh()?, &[])?);
            }
            geometries.extend(self.screen.clone());
        }
        let Some(name) = &draw.instances else {
            let copies = |geometry| (geometry, 0..draw.count);
            return Ok(Shapes {
                parts: geometries.into_iter().map(copies).collect(),
                instances: None,
            });
        };
        let key = plan.instances_key(name);
        let (buffer, ranges) = self.instances.get_or_make(name, key, || {
            Cost::of(costs, CostKind::Mesh, name, || {
                place(gpu, plan.scene, baked, name)
            })
        })?;
        Ok(Shapes {
            parts: geometries.into_iter().zip(ranges).collect(),
            instances: Some(buffer),
        })
    }
}

/// The name of the mesh `name`, as `draw` gets it.
fn treated(name: &str, treatment: Treatment, draw: &Draw) -> String {
    format!(
        "{name}{treatment}{}",
        Details::read_by(&draw.shaders[0]).suffix()
    )
}

/// The mesh `name`, before any treatment.
pub fn mesh_of<'a>(
    gpu: &Gpu,
    request: &BuildRequest<'a>,
    baked: &Resources,
    name: &str,
) -> Result<Cow<'a, Mesh>> {
    let made = match &request.scene.meshes[name] {
        MeshRecipe::Primitive(primitive) => primitive.mesh(),
        MeshRecipe::File(model) => return Ok(Cow::Borrowed(&model.contents.mesh)),
        MeshRecipe::Contour { image, settings } => download(gpu, baked, image)
            .and_then(|texels| contour(image, &texels, settings, request)),
    };
    made.map(Cow::Owned)
        .with_context(|| format!("cannot make the mesh `{name}`"))
}

/// The list `name`, in the order of its image's texels.
pub fn instances_of(
    gpu: &Gpu,
    scene: &Scene,
    baked: &Resources,
    name: &str,
) -> Result<Vec<Instance>> {
    let list = &scene.instances[name];
    let texels = download(gpu, baked, &list.image)?.into_texels();
    Instance::gather(texels.values(), texels.desc.size, list.meshes.len())
        .with_context(|| format!("cannot place `{name}` from the image `{}`", list.image))
}

fn download(gpu: &Gpu, baked: &Resources, name: &str) -> Result<Download> {
    let image = baked[name].image().context("a mesh needs an image")?;
    readback::image(gpu, image, 0..u32::MAX)
}

fn contour(
    image: &str,
    texels: &Download,
    settings: &contour::Settings,
    request: &BuildRequest,
) -> Result<Mesh> {
    let format = texels.desc.format;
    let field = Field {
        size: texels.desc.size,
        channels: format.channels(),
        values: &format.floats(texels.bytes()),
    };
    let made = match contour::contour(&field, settings, &request.patience()) {
        Err(ContourError::Cancelled) => bail!(Cancelled),
        made => made?,
    };
    let removed = made.removed_parts;
    if removed > 0 && settings.keep_floating.is_none() {
        let plural = if removed == 1 { "" } else { "s" };
        say!(
            "note: removed {removed} floating part{plural} from the terrain in `{image}`; \
             `keep_floating = true` keeps such parts"
        );
    }
    ensure!(
        !made.mesh.triangles.is_empty(),
        "the image `{image}` has no solid in it: the density must be negative inside"
    );
    Ok(made.mesh)
}

/// `details` is empty, or has one for each vertex.
pub fn upload(gpu: &Gpu, name: &str, mesh: &Mesh, details: &[Detail]) -> Result<Geometry> {
    let details: &[u8] = bytemuck::cast_slice(details);
    let vertices: &[u8] = bytemuck::cast_slice(&mesh.vertices);
    let indices: &[u8] = bytemuck::cast_slice(&mesh.triangles);
    Ok(Geometry {
        buffer: uploads::geometry(gpu, name, &[vertices, details, indices])?,
        details_at: (!details.is_empty()).then_some(vertices.len()),
        indices_at: vertices.len() + details.len(),
        index_count: 3 * mesh.triangles.len() as u32,
    })
}

/// Uploads the list `name`.
pub fn place(gpu: &Gpu, scene: &Scene, baked: &Resources, name: &str) -> Result<Placed> {
    let mut instances = instances_of(gpu, scene, baked, name)?;
    instances.sort_by_key(Instance::mesh);
    let start_of = |mesh| instances.partition_point(|instance| instance.mesh() < mesh) as u32;
    let meshes = 0..scene.instances[name].meshes.len();
    let ranges = meshes.map(|mesh| start_of(mesh)..start_of(mesh + 1));
    let buffer = uploads::geometry(gpu, name, &[bytemuck::cast_slice(&instances)])?;
    Ok((buffer, ranges.collect()))
}
