//! Small models in each format.

use std::fmt::Write;
use std::io;
use std::path::Path;

use glam::{DVec3, dvec3};
use serde_json::{Value, json};
use vkmarble_mesh::{self as mesh, Model};

use crate::measures::assert_sound;

/// Polygons that are counter-clockwise seen from outside.
#[derive(Clone)]
pub struct Shape {
    pub points: Vec<DVec3>,
    pub faces: Vec<Vec<usize>>,
}

impl Shape {
    /// A box of 4 × 2 × 1.
    pub fn brick() -> Self {
        Self::prism(&[[0.0, 0.0], [4.0, 0.0], [4.0, 2.0], [0.0, 2.0]], 1.0)
    }

    pub fn cylinder(sides: usize, length: f64) -> Self {
        let at = |side| (std::f64::consts::TAU * side as f64 / sides as f64).sin_cos();
        let outline: Vec<_> = (0..sides).map(at).map(|(y, x)| [x, y]).collect();
        Self::prism(&outline, length)
    }

    pub fn prism(outline: &[[f64; 2]], length: f64) -> Self {
        let count = outline.len();
        let ring = |z| outline.iter().map(move |&[x, y]| dvec3(x, y, z));
        let wall = |a| vec![a, (a + 1) % count, (a + 1) % count + count, a + count];
        let caps = [(0..count).rev().collect(), (count..2 * count).collect()];
        Self {
            points: ring(0.0).chain(ring(length)).collect(),
            faces: caps.into_iter().chain((0..count).map(wall)).collect(),
        }
    }

    pub fn moved(mut self, change: impl Fn(DVec3) -> DVec3) -> Self {
        self.points
            .iter_mut()
            .for_each(|point| *point = change(*point));
        self
    }

    /// Fans, which suit convex faces.
    pub fn triangles(&self) -> Vec<[usize; 3]> {
        let fan = |face: &Vec<usize>| -> Vec<_> {
            (2..face.len())
                .map(|c| [face[0], face[c - 1], face[c]])
                .collect()
        };
        self.faces.iter().flat_map(fan).collect()
    }

    pub fn obj(&self) -> String {
        let mut text = String::new();
        for DVec3 { x, y, z } in &self.points {
            writeln!(text, "v {x:?} {y:?} {z:?}").unwrap();
        }
        for face in &self.faces {
            let back = |&point: &usize| format!(" -{}", self.points.len() - point);
            writeln!(text, "f{}", face.iter().map(back).collect::<String>()).unwrap();
        }
        text
    }

    pub fn text_stl(&self) -> String {
        let mut text = "solid a shape\n".to_owned();
        for triangle in self.triangles() {
            text += " facet normal 0 0 0\n  outer loop\n";
            for DVec3 { x, y, z } in triangle.map(|point| self.points[point]) {
                writeln!(text, "   vertex {x:e} {y:e} {z:e}").unwrap();
            }
            text += "  endloop\n endfacet\n";
        }
        text + "endsolid a shape\n"
    }

    /// With a header that starts as a text STL does.
    pub fn binary_stl(&self) -> Vec<u8> {
        let mut bytes = format!("{:80}", "solid a shape").into_bytes();
        bytes.extend((self.triangles().len() as u32).to_le_bytes());
        for triangle in self.triangles() {
            bytes.extend([0; 12]);
            bytes.extend(floats(&triangle.map(|point| self.points[point])));
            bytes.extend([0; 2]);
        }
        bytes
    }

    fn ply_header(&self, format: &str, number: &str) -> String {
        format!(
            "ply\nformat {format} 1.0\ncomment a shape\nelement vertex {}\nproperty uchar scalar_(dB)\n\
             property {number} x\nproperty {number} y\nproperty {number} z\nelement face {}\n\
             property list uchar int vertex_indices\nproperty list uchar uchar flags\nend_header\n",
            self.points.len(),
            self.faces.len()
        )
    }

    pub fn text_ply(&self) -> String {
        let mut text = self.ply_header("ascii", "float");
        for DVec3 { x, y, z } in &self.points {
            writeln!(text, "255 {x:?} {y:?} {z:?}").unwrap();
        }
        for face in &self.faces {
            let corners: String = face.iter().map(|point| format!(" {point}")).collect();
            writeln!(text, "{}{corners} 1 9", face.len()).unwrap();
        }
        text
    }

    pub fn binary_ply(&self, is_big_endian: bool) -> Vec<u8> {
        let format = if is_big_endian {
            "binary_big_endian"
        } else {
            "binary_little_endian"
        };
        let mut bytes = self.ply_header(format, "double").into_bytes();
        let mut put = |little: &[u8]| match is_big_endian {
            true => bytes.extend(little.iter().rev()),
            false => bytes.extend(little),
        };
        for point in &self.points {
            put(&[255]);
            point
                .to_array()
                .iter()
                .for_each(|part| put(&part.to_le_bytes()));
        }
        for face in &self.faces {
            put(&[face.len() as u8]);
            face.iter()
                .for_each(|&point| put(&(point as i32).to_le_bytes()));
            put(&[0]);
        }
        bytes
    }

    pub fn gltf(&self) -> Gltf {
        let mut gltf = Gltf {
            json: json!({
                "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
                "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
                "accessors": [], "bufferViews": [],
            }),
            buffer: Vec::new(),
        };
        gltf.add_vectors(&self.points);
        gltf.add_indices(self.triangles().as_flattened());
        gltf
    }

    /// The shape in every format, with a name for each file.
    pub fn files(&self) -> [(&'static str, Vec<u8>); 7] {
        [
            ("a.obj", self.obj().into()),
            ("text.stl", self.text_stl().into()),
            ("text.ply", self.text_ply().into()),
            ("little.ply", self.binary_ply(false)),
            ("big.PLY", self.binary_ply(true)),
            ("binary.STL", self.binary_stl()),
            ("a.glb", self.gltf().glb()),
        ]
    }

    pub fn model(&self) -> Model {
        load("a.obj", self.obj())
    }
}

pub fn floats(vectors: &[DVec3]) -> Vec<u8> {
    let numbers = vectors
        .iter()
        .flat_map(|vector| vector.as_vec3().to_array());
    numbers.flat_map(f32::to_le_bytes).collect()
}

pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        self.push("bufferViews", view)
    }

    pub fn add_vectors(&mut self, vectors: &[DVec3]) -> usize {
        let (view, count) = (self.add_view(&floats(vectors)), vectors.len());
        let accessor =
            json!({ "bufferView": view, "count": count, "type": "VEC3", "componentType": 5126 });
        self.push("accessors", accessor)
    }

    /// Items of `kind`, such as `VEC4`, which have `N` floats each.
    pub fn add_floats<const N: usize>(&mut self, kind: &str, items: &[[f64; N]]) -> usize {
        let numbers = items.as_flattened().iter().map(|&number| number as f32);
        let view = self.add_view(&numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        let accessor = json!({ "bufferView": view, "count": items.len(), "type": kind, "componentType": 5126 });
        self.push("accessors", accessor)
    }

    pub fn add_bytes(&mut self, items: &[[u8; 4]], is_normalized: bool) -> usize {
        let view = self.add_view(items.as_flattened());
        let accessor = json!({
            "bufferView": view, "count": items.len(), "type": "VEC4", "componentType": 5121,
            "normalized": is_normalized,
        });
        self.push("accessors", accessor)
    }

    pub fn add_indices(&mut self, indices: &[usize]) -> usize {
        let bytes: Vec<u8> = indices
            .iter()
            .flat_map(|&index| (index as u16).to_le_bytes())
            .collect();
        let (view, count) = (self.add_view(&bytes), indices.len());
        let accessor =
            json!({ "bufferView": view, "count": count, "type": "SCALAR", "componentType": 5123 });
        self.push("accessors", accessor)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = word(28 + json.len() + self.buffer.len());
        let start = [*b"glTF", word(2), total, word(json.len()), *b"JSON"];
        let middle = [word(self.buffer.len()), *b"BIN\0"];
        [
            start.as_flattened(),
            &json,
            middle.as_flattened(),
            &self.buffer,
        ]
        .concat()
    }

    #[track_caller]
    pub fn model(&self) -> Model {
        load("a.glb", self.glb())
    }
}

/// Imports the first of these files. No other exists.
pub fn import(files: &[(&str, &[u8])]) -> anyhow::Result<Model> {
    mesh::import(files[0].0.as_ref(), &|path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found
            .map(|(_, bytes)| bytes.to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    })
}

#[track_caller]
pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    let model =
        import(&[(name, bytes.as_ref())]).unwrap_or_else(|error| panic!("{name}: {error:#}"));
    assert_sound(&model.mesh);
    model
}

#[track_caller]
pub fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let Err(error) = import(&[(name, bytes.as_ref())]) else {
        panic!("{name} loaded, where `{words}` was expected");
    };
    let message = format!("{error:#}");
    assert!(
        message.contains(words),
        "{name}: no `{words}` in `{message}`"
    );
}
