//! Baked surfaces as a glTF document.

use std::borrow::Cow;

use glam::{DVec3, Vec3};
use vkmarble_glsl::MaterialFunction;

use super::copies::Pose;
use super::surface::Surface;
use crate::mesh::write::gltf::{AlphaMode, Document, Material, Node, Shape, Wrap};
use crate::mesh::{Placement, Primitive};
use crate::scene::{Blend, Choices, Cull, Draw, MeshRecipe, Scene};

/// Farther than this many radii from the origin, 32-bit vertices would lose the model's detail.
const FAR: f64 = 1000.0;

pub struct Model<'a> {
    scene: &'a Scene,
    pub placement: Placement,
    pub document: Document<'static>,
}

/// From model space to an export's: by the view's `metres`, or else back to where the first draw's
/// model was in its file.
pub fn placement(scene: &Scene, choices: &Choices, first: &Draw) -> Placement {
    let metres = scene.view(choices).and_then(|(_, view)| view.metres);
    match (&scene.meshes[&first.meshes[0].0], metres, &first.instances) {
        (MeshRecipe::File(model), None, None) => model.contents.placement,
        _ => Placement {
            centre: DVec3::ZERO,
            radius: metres.unwrap_or(1.0),
        },
    }
}

impl<'a> Model<'a> {
    pub fn new(scene: &'a Scene, placement: Placement) -> Self {
        Self {
            scene,
            placement,
            document: Document::default(),
        }
    }

    /// `material` has the surface's maps.
    pub fn add(&mut self, mut surface: Surface, material: Material) {
        let Placement { centre, radius } = self.placement;
        let draw = surface.draw;
        let name = if draw.instances.is_some() {
            surface.name
        } else {
            &draw.name
        };
        let is_ring = matches!(
            self.scene.meshes[surface.name],
            MeshRecipe::Primitive(Primitive::Torus(_))
        );
        let index = self.document.meshes.len();
        let has_normal_map = material.normal_map.is_some();
        self.document.materials.push(Material {
            name: name.into(),
            wrap: if is_ring { Wrap::Repeat } else { Wrap::Clamp },
            alpha_mode: match draw.blend {
                Blend::Opaque if draw.shaders[1].interface.can_discard => AlphaMode::Mask,
                Blend::Opaque => AlphaMode::Opaque,
                Blend::Alpha | Blend::Add => AlphaMode::Blend,
            },
            double_sided: surface.is_two_sided || draw.cull != Cull::Back,
            unlit: draw.material() == MaterialFunction::Absent,
            ..material
        });

        let node = Node {
            name: name.into(),
            ..Node::default()
        };
        let mut offset = DVec3::ZERO;
        match surface.poses.take() {
            Some((typical, poses)) => {
                stand_upright(&mut surface, typical);
                let parent = Some(self.document.nodes.len());
                self.document.nodes.push(node.clone());
                self.document.nodes.extend(poses.iter().map(|pose| Node {
                    // Blender takes quadratic time to number objects of one name itself.
                    name: format!("{name} {}", pose.index + 1),
                    shape: Some(index),
                    translation: centre + radius * pose.translation.as_dvec3(),
                    rotation: pose.rotation,
                    scale: (pose.scale / typical.scale.abs()).as_dvec3(),
                    parent,
                }));
            }
            None => {
                if centre.length() < FAR * radius {
                    offset = centre;
                }
                self.document.nodes.push(Node {
                    shape: Some(index),
                    translation: centre - offset,
                    ..node
                });
            }
        }

        let mut mesh = surface.shown;
        for vertex in &mut mesh.vertices {
            vertex.position = (offset + radius * vertex.position.as_dvec3()).as_vec3();
        }
        // They are in the maps, if the material uses them.
        mesh.colors.clear();
        // Shaders hide triangles by collapsing them. The writer then skips the vertices left unused.
        mesh.drop_degenerate_triangles();
        self.document.meshes.push(Shape {
            mesh: Cow::Owned(mesh),
            tangents: has_normal_map.then_some(surface.tangents),
            material: index,
        });
    }

    /// Counting each copy.
    pub fn triangle_count(&self) -> usize {
        let shapes = self.document.nodes.iter().filter_map(|node| node.shape);
        shapes
            .map(|shape| self.document.meshes[shape].mesh.triangles.len())
            .sum()
    }
}

/// Undoes all of the typical copy's pose but its size.
fn stand_upright(surface: &mut Surface, typical: Pose) {
    let (back, mirror) = (typical.rotation.inverse(), typical.scale.signum());
    let turn = |vector: Vec3| mirror * (back * vector);
    for vertex in &mut surface.shown.vertices {
        vertex.position = turn(vertex.position - typical.translation);
        vertex.normal = turn(vertex.normal);
    }
    for tangent in &mut surface.tangents {
        *tangent = turn(tangent.truncate()).extend(mirror.x * tangent.w);
    }
}
