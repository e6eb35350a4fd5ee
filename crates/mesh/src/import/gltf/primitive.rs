//! Reading a glTF primitive, in the pose that its node gives it.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use draco_gltf::{
    AccessorIndex, Document, Import, KHR_DRACO_MESH_COMPRESSION, PackedGeometry, PrimitiveIndex,
    PrimitiveMode, PrimitiveRef,
};
use glam::{DAffine2, DAffine3, DVec2, DVec3};

use super::geometry::{self, Geometry};
use super::json::{explain, numbers};
use super::nodes::{Copies, Place};
use super::numbers::Numbers;
use super::pose::{self, Blend};
use crate::import::parts;
use crate::import::soup::Soup;

const POSITION: &str = "POSITION";
const NORMAL: &str = "NORMAL";
const UV: &str = "TEXCOORD_0";
const COLOR: &str = "COLOR_0";

/// A small file can name the same long accessor as any number of targets, joints and weights.
const MAX_POSE_VALUES: usize = 200_000_000;

pub struct Primitives<'a> {
    file: &'a Import,
    /// The positions, normals, UVs and colours that were read last. Thousands of primitives may share them.
    recent: [Option<(AccessorIndex, Rc<Numbers<'a>>)>; 4],
    /// How many offsets, and fours of joints and of weights, have been read.
    pose_values: usize,
}

/// What the accessors announce, or `None` for points and lines.
pub fn triangle_count(document: &Document, primitive: PrimitiveRef) -> Option<u64> {
    let corners = attribute(primitive, POSITION)
        .map(|positions| primitive.indices().unwrap_or(positions))
        .and_then(|accessor| document.accessor(accessor)?.count())
        .unwrap_or(0);
    match PrimitiveMode::from_gltf(primitive.mode())? {
        PrimitiveMode::Triangles => Some(corners / 3),
        PrimitiveMode::TriangleStrip | PrimitiveMode::TriangleFan => {
            Some(corners.saturating_sub(2))
        }
        _ => None,
    }
}

fn attribute(primitive: PrimitiveRef, name: &str) -> Option<AccessorIndex> {
    let mut attributes = primitive.attribute_indices();
    attributes.find_map(|(semantic, accessor)| (semantic == name).then_some(accessor))
}

impl<'a> Primitives<'a> {
    pub fn new(file: &'a Import) -> Self {
        Self {
            file,
            recent: Default::default(),
            pose_values: 0,
        }
    }

    pub fn add(
        &mut self,
        primitive: PrimitiveRef<'a>,
        copies: &Copies,
        soup: &mut Soup,
    ) -> Result<()> {
        let index = PrimitiveIndex::new(primitive.mesh_index(), primitive.primitive_index());
        let draco = primitive.extension(KHR_DRACO_MESH_COMPRESSION);
        let packed = draco
            .map(|_| self.file.read_primitive(index).map_err(explain))
            .transpose()?;
        let source = Source {
            file: self.file,
            primitive,
            packed,
        };
        let mut geometry = self.read(&source)?;

        let weights = &copies.pose.weights;
        self.morph(&mut geometry.positions, primitive, POSITION, weights)?;
        if let Some(normals) = &mut geometry.normals {
            self.morph(normals, primitive, NORMAL, weights)?;
        }
        let material = self.material_name(primitive);
        match &copies.pose.joints {
            Some(joints) if attribute(primitive, "JOINTS_0").is_some() => {
                geometry.skin(&self.blend(&source, joints, geometry.positions.count())?);
                // It is where its joints are, whatever its own node says.
                let place = Place {
                    transforms: vec![DAffine3::IDENTITY],
                    ..copies.places[0].clone()
                };
                geometry.add(&[place], material, soup)
            }
            _ => geometry.add(&copies.places, material, soup),
        }
    }

    /// Primitives of one node and one material are one part.
    fn material_name(&self, primitive: PrimitiveRef) -> Rc<str> {
        let Some(index) = primitive.value().at("material").as_u64() else {
            return Rc::default();
        };
        let materials = self.file.document().as_json().at("materials");
        match materials.at(index as usize).at("name").as_str() {
            Some(name) => parts::name(name),
            None => format!("material_{index}").into(),
        }
    }

    fn read(&mut self, source: &Source<'a>) -> Result<Geometry<'a>> {
        let document = self.file.document();
        let mut vectors = |slot: usize, name: &str, width: usize| {
            let accessor = attribute(source.primitive, name).context("it has no such attribute")?;
            let recent = &mut self.recent[slot];
            match recent {
                Some((last, numbers)) if *last == accessor && source.packed.is_none() => {
                    anyhow::Ok(numbers.clone())
                }
                _ => {
                    let numbers = Rc::new(source.attribute(name, width)?);
                    *recent = source.packed.is_none().then(|| (accessor, numbers.clone()));
                    Ok(numbers)
                }
            }
        };
        let positions = vectors(0, POSITION, 3)?;
        // What cannot be read, such as an accessor of zeros with no buffer, is done without.
        let mut optional = |slot, name, width| {
            let accessor = attribute(source.primitive, name)?;
            let json = document.as_json().at("accessors").at(accessor.0);
            let is_right = json.at("type").as_str() == Some(&format!("VEC{width}"));
            let numbers = is_right.then(|| vectors(slot, name, width).ok())??;
            (numbers.count() == positions.count()).then_some(numbers)
        };
        let (normals, uvs) = (optional(1, NORMAL, 3), optional(2, UV, 2));
        let colors = optional(3, COLOR, 3).or_else(|| optional(3, COLOR, 4));
        let quantized = uvs.as_ref().filter(|uvs| !uvs.is_float());
        let uv_transform = quantized.and_then(|_| self.dequantization(source.primitive));
        Ok(Geometry {
            triangles: geometry::triangles(source.mode()?, positions.count(), source.indices()?)?,
            positions,
            normals,
            uvs,
            colors,
            uv_transform: uv_transform.unwrap_or_default(),
        })
    }

    /// What a packer that turned the UVs into integers has left in the material to turn them back.
    fn dequantization(&self, primitive: PrimitiveRef) -> Option<DAffine2> {
        let index = primitive.value().at("material").as_u64()?;
        let material = self
            .file
            .document()
            .as_json()
            .at("materials")
            .at(index as usize);
        let layer = material.at("pbrMetallicRoughness");
        let textures = [
            layer.at("baseColorTexture"),
            layer.at("metallicRoughnessTexture"),
            material.at("normalTexture"),
            material.at("occlusionTexture"),
            material.at("emissiveTexture"),
        ];
        let transform = (textures.into_iter())
            .find_map(|texture| texture.at("extensions").get("KHR_texture_transform"))?;
        let pair = |key| Some(DVec2::from(numbers(transform, key).ok()??));
        let (offset, scale) = (pair("offset"), pair("scale"));
        Some(DAffine2::from_scale_angle_translation(
            scale.unwrap_or(DVec2::ONE),
            0.0,
            offset.unwrap_or_default(),
        ))
    }

    fn morph(
        &mut self,
        base: &mut Rc<Numbers>,
        primitive: PrimitiveRef,
        name: &str,
        weights: &[(usize, f64)],
    ) -> Result<()> {
        let root = self.file.document().as_json();
        let mut vectors: Option<Vec<DVec3>> = None;
        self.count_pose_values(base.count().saturating_mul(weights.len()))?;
        for &(target, weight) in weights {
            let accessor = primitive.value().at("targets").at(target).at(name).as_u64();
            let Some(accessor) = accessor.map(|accessor| accessor as usize) else {
                continue;
            };
            let json = root.at("accessors").at(accessor);
            ensure!(
                json.at("count").as_u64() == Some(base.count() as u64),
                "morph target {target} does not have a {name} for each vertex"
            );
            // With neither, the offsets are all zero.
            if json.get("bufferView").or(json.get("sparse")).is_some() {
                let vectors = vectors.get_or_insert_with(|| base.vectors().collect());
                pose::morph(vectors, &Numbers::read(self.file, accessor, 3)?, weight);
            }
        }
        if let Some(vectors) = vectors {
            *base = Rc::new(Numbers::of_vectors(vectors.into_iter()));
        }
        Ok(())
    }

    fn blend<'j>(
        &mut self,
        source: &Source,
        joints: &'j [DAffine3],
        vertex_count: usize,
    ) -> Result<Blend<'j>> {
        let mut blend = Blend::new(joints, vertex_count);
        for set in 0.. {
            let [indices, weights] = ["JOINTS", "WEIGHTS"].map(|name| format!("{name}_{set}"));
            if attribute(source.primitive, &indices).is_none() {
                break;
            }
            let mut read = |name: &str| {
                self.count_pose_values(vertex_count)?;
                let numbers = source.attribute(name, 4)?;
                ensure!(
                    numbers.count() == vertex_count,
                    "its {name} does not have an item for each vertex"
                );
                Ok(numbers)
            };
            blend.add(&read(&indices)?, &read(&weights)?)?;
        }
        Ok(blend)
    }

    fn count_pose_values(&mut self, count: usize) -> Result<()> {
        self.pose_values = self.pose_values.saturating_add(count);
        ensure!(
            self.pose_values <= MAX_POSE_VALUES,
            "its morph targets and skins have more than the limit of {MAX_POSE_VALUES} values: \
             apply the pose before exporting it"
        );
        Ok(())
    }
}

/// Where a primitive's data is: in what Draco unpacked, or else in accessors.
struct Source<'a> {
    file: &'a Import,
    primitive: PrimitiveRef<'a>,
    packed: Option<PackedGeometry>,
}

impl<'a> Source<'a> {
    fn attribute(&self, name: &str, width: usize) -> Result<Numbers<'a>> {
        let mut unpacked = self.packed.iter().flat_map(PackedGeometry::attributes);
        if let Some(found) = unpacked.find(|each| each.semantic() == name) {
            return Numbers::of_attribute(found, width);
        }
        let accessor =
            attribute(self.primitive, name).with_context(|| format!("it has no {name}"))?;
        Numbers::read(self.file, accessor.0, width)
    }

    fn indices(&self) -> Result<Option<Numbers<'a>>> {
        let read = |accessor: AccessorIndex| Numbers::read(self.file, accessor.0, 1);
        match &self.packed {
            Some(packed) => packed.indices().map(Numbers::of_indices).transpose(),
            None => self.primitive.indices().map(read).transpose(),
        }
    }

    fn mode(&self) -> Result<PrimitiveMode> {
        match &self.packed {
            Some(packed) => Ok(packed.mode()),
            None => PrimitiveMode::from_gltf(self.primitive.mode()).context("its mode is unknown"),
        }
    }
}
