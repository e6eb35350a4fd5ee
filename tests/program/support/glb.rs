//! GLB files, read with none of the program's own code, and checked by Khronos's validator.

use std::path::Path;
use std::process::Command;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use image::Rgba32FImage;
use serde_json::Value;

use super::{Outcome, Sandbox};

pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

/// A vertex, or a point between three.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// Zero if the file has none.
    pub tangent: Vec4,
    pub uv: Vec2,
}

impl Sandbox {
    /// Runs `export` under the validation layer, and opens the GLB that it writes.
    #[track_caller]
    pub fn export_glb(&self, arguments: &str) -> Glb {
        self.validate(&format!("export {arguments} -o exported.glb"));
        Glb::open(self.path("exported.glb"))
    }
}

impl Glb {
    /// It must pass the validator.
    #[track_caller]
    pub fn open(path: impl AsRef<Path>) -> Self {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/validate-glb");
        Outcome::of(Command::new(script).arg(path.as_ref())).succeeded();
        let bytes = std::fs::read(path).unwrap();
        let end = 20 + bytemuck::pod_read_unaligned::<u32>(&bytes[12..16]) as usize;
        Self {
            json: serde_json::from_slice(&bytes[20..end]).unwrap(),
            binary: bytes[end + 8..].to_vec(),
        }
    }

    /// The item of `list` that the number `index` stands for.
    pub fn item(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().expect("an index") as usize]
    }

    /// The nodes that have a mesh.
    pub fn objects(&self) -> Vec<&Value> {
        let nodes = self.json["nodes"].as_array().unwrap().iter();
        nodes.filter(|node| node["mesh"].is_u64()).collect()
    }

    /// Of an object's first primitive.
    pub fn material(&self, object: &Value) -> &Value {
        let mesh = self.item("meshes", &object["mesh"]);
        self.item("materials", &mesh["primitives"][0]["material"])
    }

    /// The values of the texture that a material names, as they are stored.
    pub fn texture(&self, slot: &Value) -> Rgba32FImage {
        let image = self.item("images", &self.item("textures", &slot["index"])["source"]);
        let png = image::load_from_memory(self.view(&image["bufferView"]));
        png.unwrap().into_rgba32f()
    }

    /// An object's triangles, placed by its own node.
    pub fn triangles(&self, object: &Value) -> Vec<[Corner; 3]> {
        let numbers = |key: &str, default: &[f32]| match object[key].as_array() {
            Some(list) => list.iter().map(|it| it.as_f64().unwrap() as f32).collect(),
            None => default.to_vec(),
        };
        let rotation = Quat::from_slice(&numbers("rotation", &[0.0, 0.0, 0.0, 1.0]));
        let scale = Vec3::from_slice(&numbers("scale", &[1.0; 3]));
        let translation = Vec3::from_slice(&numbers("translation", &[0.0; 3]));
        let matrix = Mat4::from_scale_rotation_translation(scale, rotation, translation);

        let mut triangles = Vec::new();
        let mesh = self.item("meshes", &object["mesh"]);
        for primitive in mesh["primitives"].as_array().unwrap() {
            let attributes = &primitive["attributes"];
            let positions = self.accessor::<[f32; 3]>(&attributes["POSITION"]);
            let normals = self.accessor::<[f32; 3]>(&attributes["NORMAL"]);
            let tangents = match attributes.get("TANGENT") {
                Some(index) => self.accessor::<[f32; 4]>(index),
                None => vec![[0.0; 4]; positions.len()],
            };
            let uvs = self.accessor::<[f32; 2]>(&attributes["TEXCOORD_0"]);
            let corner = |index: u32| Corner {
                position: matrix.transform_point3(positions[index as usize].into()),
                normal: rotation * Vec3::from(normals[index as usize]),
                tangent: Vec4::from(tangents[index as usize]),
                uv: uvs[index as usize].into(),
            };
            let indices = self.accessor::<[u32; 3]>(&primitive["indices"]);
            triangles.extend(indices.into_iter().map(|three| three.map(corner)));
        }
        triangles
    }

    fn accessor<T: bytemuck::Pod>(&self, index: &Value) -> Vec<T> {
        let bytes = self.view(&self.item("accessors", index)["bufferView"]);
        let items = bytes.chunks_exact(size_of::<T>());
        items.map(bytemuck::pod_read_unaligned).collect()
    }

    fn view(&self, index: &Value) -> &[u8] {
        let view = self.item("bufferViews", index);
        let number = |key: &str| view[key].as_u64().unwrap() as usize;
        &self.binary[number("byteOffset")..][..number("byteLength")]
    }
}

impl Corner {
    /// The point of a triangle that has these weights.
    pub fn within([a, b, c]: [Self; 3], weights: Vec3) -> Self {
        let [u, v, w] = (weights / weights.element_sum()).to_array();
        Self {
            position: u * a.position + v * b.position + w * c.position,
            normal: u * a.normal + v * b.normal + w * c.normal,
            tangent: u * a.tangent + v * b.tangent + w * c.tangent,
            uv: u * a.uv + v * b.uv + w * c.uv,
        }
    }
}

/// As a GPU filters a texture that is clamped at its edges.
pub fn sample(texture: &Rgba32FImage, uv: Vec2) -> Vec4 {
    let size = Vec2::new(texture.width() as f32, texture.height() as f32);
    let place = (uv * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
    let texel = |step: Vec2| {
        let at = (place.floor() + step).min(size - 1.0).as_uvec2();
        Vec4::from(texture[(at.x, at.y)].0)
    };
    let row = |step: Vec2| texel(step).lerp(texel(step + Vec2::X), place.x.fract());
    row(Vec2::ZERO).lerp(row(Vec2::Y), place.y.fract())
}
