//! One mesh of one draw: its shape as it is shown, its layout in the maps, and those maps.

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};
use vkmarble_glsl::MaterialFunction;

use super::baker::{Baker, Copies, Program};
use super::capture::moved;
use super::copies::Pose;
use crate::export::{Maps, overlap};
use crate::gpu::Topology;
use crate::mesh::{Mesh, Split, Treatment, UvFault, Vertex};
use crate::render::build::{Detail, Details, mesh_of, place};
use crate::scene::{Blend, Draw, Unfolding};
use crate::texels::{Format, TexelFormat};

/// Each is a node, and editors labour long before this many.
const MAX_COPIES: usize = 1_000_000;

const PACKED: [Format; 2] = [
    Format::Linear(TexelFormat::Rgba32ui),
    Format::Linear(TexelFormat::R32ui),
];

/// A mesh as one draw shows it.
pub struct Surface<'a> {
    pub draw: &'a Draw,
    pub name: &'a str,
    pub is_two_sided: bool,
    /// Where the vertex shader puts it. Of many copies, this is a typical one.
    pub shown: Mesh,
    /// Of `shown`.
    pub area: f64,
    /// That one's pose, and then those of all. `None` for a mesh that is drawn once.
    pub poses: Option<(Pose, Vec<Pose>)>,
    /// For each vertex of `shown`, once it is laid out.
    pub tangents: Vec<Vec4>,
    /// What the vertex shader is given.
    given: Mesh,
    details: Vec<Detail>,
    copy: Copies,
}

impl<'a> Baker<'a> {
    /// Those of the draw's meshes that it shows any copy of.
    pub fn surfaces(&mut self, draw: &'a Draw) -> Result<Vec<Surface<'a>>> {
        let capture = self.capture_program(draw)?;
        let mut surfaces = Vec::new();
        for ((name, treatment), copies) in draw.meshes.iter().zip(self.copies(draw)?) {
            if copies.range.is_empty() {
                continue;
            }
            if let Some(image) = self.request.scene.meshes[name].image() {
                self.fetch(image)?;
            }
            // A glTF material can show both sides, with no second set of triangles.
            let one_sided = Treatment {
                is_two_sided: false,
                ..*treatment
            };
            let mesh = one_sided.apply(mesh_of(
                &self.builder.gpu,
                self.request,
                &self.resources,
                name,
            )?);
            let details = Details::read_by(&draw.shaders[0]).max(Details::WithoutTangents);
            let (given, details) = details.of(mesh);
            let (mut copy, mut poses) = (copies.only(0), None);
            let shown = match &capture {
                Some(program) => {
                    if copies.instances.is_some() || copies.range.len() > 1 {
                        let all = self.poses(program, &given.vertices, &details, &copies)?;
                        // The vertex shader may hide every copy.
                        let Some(typical) = of_median_size(&all) else {
                            continue;
                        };
                        (copy, poses) = (copies.only(typical.index), Some((typical, all)));
                    }
                    let captured = self.capture(program, &given.vertices, &details, &copy)?;
                    moved(&given, &captured)
                }
                None => Mesh::clone(&given),
            };
            surfaces.push(Surface {
                draw,
                name,
                is_two_sided: treatment.is_two_sided,
                area: shown.triangles.iter().map(|&it| shown.area(it)).sum(),
                shown,
                poses,
                tangents: Vec::new(),
                given: given.into_owned(),
                details,
                copy,
            });
        }
        Ok(surfaces)
    }

    /// For each of the draw's meshes.
    fn copies(&mut self, draw: &Draw) -> Result<Vec<Copies>> {
        let scene = self.request.scene;
        let (instances, ranges) = match &draw.instances {
            None => (None, Vec::from_iter(Some(0..draw.count))),
            Some(list) => {
                self.fetch(&scene.instances[list].image)?;
                let (buffer, ranges) = place(&self.builder.gpu, scene, &self.resources, list)?;
                (Some(buffer), ranges)
            }
        };
        let count: usize = ranges.iter().map(ExactSizeIterator::len).sum();
        ensure!(
            count <= MAX_COPIES,
            "the draw `{}` has {count} copies, and an export takes up to {MAX_COPIES}",
            draw.name
        );
        let copies = |range| Copies {
            instances: instances.clone(),
            range,
        };
        Ok(ranges.into_iter().map(copies).collect())
    }

    pub fn bake_program(&mut self, draw: &Draw, unfolding: Unfolding) -> Result<Program> {
        let shaders = self.loader.baking(self.request.scene, draw, unfolding)?;
        self.program(draw, shaders, Topology::Triangles, PACKED)
    }

    /// The maps of a surface that has been laid out.
    pub fn bake(&self, program: &Program, surface: &Surface, size: [u32; 2]) -> Result<Maps> {
        let mut details = surface.details.clone();
        for (index, detail) in details.iter_mut().enumerate() {
            detail.atlas = surface.shown.uvs[index];
            detail.atlas_tangent = surface.tangents[index];
        }
        self.maps(program, (&surface.given, &details), &surface.copy, size)
    }

    /// Maps that repeat, of the plane y = 0 from x = -1 to 1, seen from above.
    pub fn bake_tile(&mut self, draw: &Draw, size: [u32; 2]) -> Result<Maps> {
        let program = self.bake_program(draw, Unfolding::Tile)?;
        let copies = self
            .copies(draw)?
            .into_iter()
            .find(|it| !it.range.is_empty());
        let copies =
            copies.with_context(|| format!("the draw `{}` has no instances", draw.name))?;
        let baked = size.map(|side| side + overlap(size));
        let extent = Vec2::from(baked.map(|side| side as f32 / size[0] as f32));
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        let tangent = Vec4::new(1.0, 0.0, 0.0, 1.0);
        let details = corners.map(|atlas| Detail {
            tangent,
            color: Vec4::ONE,
            atlas_tangent: tangent,
            atlas,
            uv: atlas * extent,
        });
        let vertex = |detail: Detail| {
            let place = 2.0 * detail.uv - 1.0;
            Vertex::smooth(Vec3::new(place.x, 0.0, place.y), Vec3::Y)
        };
        let plane = Mesh {
            vertices: details.map(vertex).into(),
            triangles: vec![[0, 2, 1], [1, 2, 3]],
            ..Mesh::default()
        };
        let mut maps = self.maps(&program, (&plane, &details), &copies.only(0), baked)?;
        maps.make_tile(size);
        Ok(maps)
    }

    fn maps(
        &self,
        program: &Program,
        mesh: (&Mesh, &[Detail]),
        copy: &Copies,
        size: [u32; 2],
    ) -> Result<Maps> {
        let mut maps = Maps::new(size);
        self.run(program, mesh, copy, size, |[texels, emission]| {
            maps.extend(
                bytemuck::cast_slice(texels.bytes()),
                bytemuck::cast_slice(emission.bytes()),
            );
        })?;
        maps.pad();
        // On screen, an opaque draw's alpha counts for nothing.
        if program.draw.blend == Blend::Opaque
            && program.draw.material() == MaterialFunction::Absent
        {
            maps.keep_only_holes();
        }
        Ok(maps)
    }
}

impl Surface<'_> {
    /// Gives `shown` tangents, and UVs for maps of `size` if its own will not do. It says why not.
    pub fn lay_out(&mut self, size: [u32; 2]) -> Result<Option<UvFault>> {
        let fault = self.given.uv_fault();
        if fault.is_some() {
            let unwrapped = self.shown.unwrap(size[0].min(size[1]));
            let (split, uvs) =
                unwrapped.with_context(|| format!("cannot unwrap `{}`", self.name))?;
            self.split(&split);
            self.shown.uvs = uvs;
        }
        let (split, tangents) = self.shown.tangents();
        self.split(&split);
        self.tangents = tangents;
        Ok(fault)
    }

    fn split(&mut self, split: &Split) {
        self.shown = self.shown.split(split);
        self.given = self.given.split(split);
        self.details = split.gather(&self.details);
    }
}

fn of_median_size(poses: &[Pose]) -> Option<Pose> {
    let mut by_size = poses.to_vec();
    by_size.sort_by(|a, b| a.scale.length().total_cmp(&b.scale.length()));
    by_size.get(by_size.len() / 2).copied()
}
