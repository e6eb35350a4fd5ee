//! Meshes that a vertex shader moves, which it does only on screen.

use std::fmt;

use indexmap::IndexSet;

use crate::mesh::Primitive;
use crate::output::FileKind;
use crate::scene::{Draw, MeshRecipe, Scene, WrongChoice};

/// A mesh that is drawn with a vertex shader of the scene's own.
pub struct Displacement<'a> {
    scene: &'a Scene,
    mesh: &'a str,
    draws: Vec<&'a Draw>,
}

impl<'a> Displacement<'a> {
    /// `None` if some draw shows the mesh as it is. The shader of instances only places them.
    pub fn of(scene: &'a Scene, mesh: &'a str) -> Option<Self> {
        let draws: Vec<&Draw> = (scene.draws.iter())
            .filter(|draw| draw.meshes.iter().any(|(name, _)| name == mesh))
            .collect();
        let displaces = |draw: &&Draw| draw.has_own_vertex_shader && draw.instances.is_none();
        (!draws.is_empty() && draws.iter().all(displaces)).then_some(Self { scene, mesh, draws })
    }

    /// Refuses a mesh that has no shape but what the shader gives it.
    pub fn check(&self) -> Result<(), WrongChoice> {
        match self.scene.meshes[self.mesh] {
            MeshRecipe::Primitive(Primitive::Grid(_)) => Err(WrongChoice(format!(
                "`{}` is a flat grid, and a file would hold only that. {self}",
                self.mesh
            ))),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Displacement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shaders = || self.draws.iter().map(|draw| &draw.shaders[0]);
        let first = self.draws[0].shaders[0].path.display();
        write!(
            f,
            "Its shape on screen comes from the vertex shader {first}, which an export with no NAME runs"
        )?;
        let samplers = shaders().flat_map(|shader| &shader.interface.samplers);
        let names = samplers.filter_map(|it| self.scene.resolve(&it.name).filter(|_| it.used));
        let exports: Vec<String> = IndexSet::<&str>::from_iter(names.map(|(name, _)| name))
            .into_iter()
            .map(|name| {
                let kinds = FileKind::for_image(self.scene.images[name].desc);
                let unclamped = if kinds.contains(&FileKind::Exr) {
                    FileKind::Exr
                } else {
                    FileKind::Ktx2
                };
                format!("`{name} -o {name}.{}`", unclamped.extension())
            })
            .collect();
        if exports.is_empty() {
            return write!(
                f,
                ". To export a height map, bake one with a compute shader"
            );
        }
        write!(
            f,
            ". Export the images that it samples: {}",
            exports.join(", ")
        )
    }
}
