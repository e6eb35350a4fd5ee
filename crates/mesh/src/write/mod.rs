//! Writing a mesh as GLB, OBJ or STL, and a whole scene as GLB.

pub mod gltf;
mod groups;
mod obj;

use std::io::Write;

use anyhow::Result;

use crate::mesh::Mesh;
pub use gltf::glb;
pub use obj::obj;

/// Binary STL, which has a normal for each triangle and nothing else.
pub fn stl(file: &mut impl Write, mesh: &Mesh) -> Result<()> {
    write!(file, "{:80}", "vkmarble")?;
    file.write_all(&u32::try_from(mesh.triangles.len())?.to_le_bytes())?;
    for triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(*triangle);
        let vectors = [(b - a).cross(c - a).normalize_or_zero(), a, b, c];
        let bytes = vectors.map(|vector| vector.to_array().map(f32::to_le_bytes));
        file.write_all(bytes.as_flattened().as_flattened())?;
        file.write_all(&[0; 2])?;
    }
    Ok(())
}
