//! What is done to a mesh to suit the draw that shows it.

use std::borrow::Cow;
use std::fmt;

use crate::mesh::Mesh;

/// The default leaves a mesh as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Treatment {
    pub is_subdivided: bool,
    /// Its directions follow the large shape, and not each small feature.
    pub is_evened: bool,
    pub is_two_sided: bool,
    /// Its lowest point is moved to y = 0.
    pub is_standing: bool,
}

impl Treatment {
    /// It copies a borrowed mesh only if there is something to do.
    pub fn apply(self, mut mesh: Cow<'_, Mesh>) -> Cow<'_, Mesh> {
        if self.is_subdivided {
            mesh = Cow::Owned(mesh.subdivided());
        }
        if self.is_evened {
            mesh.to_mut().even_out_directions();
        }
        if self.is_two_sided {
            mesh = Cow::Owned(mesh.two_sided());
        }
        if self.is_standing {
            let vertices = &mut mesh.to_mut().vertices;
            let lowest = vertices
                .iter()
                .map(|vertex| vertex.position.y)
                .fold(f32::INFINITY, f32::min);
            vertices
                .iter_mut()
                .for_each(|vertex| vertex.position.y -= lowest);
        }
        mesh
    }
}

impl Mesh {
    /// Adds each triangle again, facing the other way. With back faces culled, any shader then
    /// lights both sides. Directions are kept, so the two sides move as one.
    pub fn two_sided(&self) -> Mesh {
        let (mut both, mut backs) = (self.clone(), self.clone());
        for vertex in &mut backs.vertices {
            vertex.normal = -vertex.normal;
        }
        for triangle in &mut backs.triangles {
            triangle.swap(1, 2);
        }
        both.append(backs);
        both
    }
}

/// What follows the mesh's name.
impl fmt::Display for Treatment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = [
            (self.is_subdivided, " subdivided"),
            (self.is_evened, " evened"),
            (self.is_two_sided, " two-sided"),
            (self.is_standing, " standing"),
        ];
        steps
            .iter()
            .filter(|(is_done, _)| *is_done)
            .try_for_each(|(_, step)| f.write_str(step))
    }
}
