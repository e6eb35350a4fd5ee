//! A mesh's triangles, sorted as a file lists them.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;

use crate::mesh::Mesh;

/// The triangles of one part.
pub struct Group<'a> {
    pub name: &'a str,
    pub by_material: BTreeMap<usize, Vec<[u32; 3]>>,
}

/// The parts that have any triangle. Ranges of one name become one.
pub fn groups(mesh: &Mesh, material_of: impl Fn([u32; 3]) -> usize) -> Vec<Group<'_>> {
    let whole = (mesh.parts.is_empty()).then_some(("", 0..mesh.triangles.len() as u32));
    let parts = (mesh.parts.iter()).map(|part| (part.name.as_str(), part.triangles.clone()));
    let (mut groups, mut numbers) = (Vec::new(), HashMap::<&str, usize>::default());
    for (name, Range { start, end }) in parts.chain(whole).filter(|(_, range)| !range.is_empty()) {
        let number = *numbers.entry(name).or_insert_with(|| {
            let by_material = BTreeMap::new();
            groups.push(Group { name, by_material });
            groups.len() - 1
        });
        for &triangle in &mesh.triangles[start as usize..end as usize] {
            let list = groups[number].by_material.entry(material_of(triangle));
            list.or_default().push(triangle);
        }
    }
    groups
}

/// A contour's triangle takes the material that two of its corners have, or else the middle one.
pub fn contour_material(mesh: &Mesh, triangle: [u32; 3]) -> usize {
    let mut materials = triangle.map(|vertex| mesh.vertices[vertex as usize].material as usize);
    materials.sort_unstable();
    materials[1]
}

pub fn material_name(material: usize) -> String {
    format!("material_{material}")
}
