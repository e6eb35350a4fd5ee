//! Materials and their textures.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::binary::Binary;
use super::json::{pruned, push};

/// glTF's numbers for a sampler's filters.
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

/// The fields mean what they do in glTF. A map is the bytes of a PNG, and is multiplied by its factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    /// It may be above 1.
    pub emission: Vec3,
    pub clear_coat: f32,
    pub clear_coat_roughness: f32,
    pub base_color_map: Option<Vec<u8>>,
    pub normal_map: Option<Vec<u8>>,
    /// Occlusion, roughness and metallic.
    pub orm_map: Option<Vec<u8>>,
    pub emission_map: Option<Vec<u8>>,
    pub wrap: Wrap,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
}

/// What a map shows outside the square from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat = 10497,
    Clamp = 33071,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AlphaMode {
    #[default]
    Opaque,
    /// What has an alpha below 0.5 is cut away.
    Mask,
    Blend,
}

/// White, rough and not metal.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            metallic: 0.0,
            roughness: 1.0,
            emission: Vec3::ZERO,
            clear_coat: 0.0,
            clear_coat_roughness: 0.0,
            base_color_map: None,
            normal_map: None,
            orm_map: None,
            emission_map: None,
            wrap: Wrap::default(),
            alpha_mode: AlphaMode::default(),
            double_sided: false,
            unlit: false,
        }
    }
}

/// From 0 to 1, also for NaN.
pub fn fraction(number: f32) -> f32 {
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}

impl Material {
    fn maps(&self) -> [&Option<Vec<u8>>; 4] {
        [
            &self.base_color_map,
            &self.normal_map,
            &self.orm_map,
            &self.emission_map,
        ]
    }

    pub(super) fn has_textures(&self) -> bool {
        self.maps().iter().any(|map| map.is_some())
    }

    pub(super) fn json<'a>(&'a self, textures: &mut Textures, binary: &mut Binary<'a>) -> Value {
        let [base_color, normal, orm, emission] = self.maps().map(|map| {
            let index = textures.add(binary.add_bytes(map.as_ref()?), self.wrap);
            Some(json!({ "index": index }))
        });
        let strength = self.emission.max_element().clamp(1.0, f32::MAX);
        let glow = (self.emission / strength).map(fraction);

        let mut extensions = json!({});
        if self.unlit {
            extensions["KHR_materials_unlit"] = json!({});
        }
        if strength > 1.0 && !self.unlit {
            extensions["KHR_materials_emissive_strength"] = json!({ "emissiveStrength": strength });
        }
        if self.clear_coat > 0.0 && !self.unlit {
            extensions["KHR_materials_clearcoat"] = json!({
                "clearcoatFactor": fraction(self.clear_coat),
                "clearcoatRoughnessFactor": fraction(self.clear_coat_roughness),
            });
        }
        pruned(json!({
            "name": self.name,
            "pbrMetallicRoughness": pruned(json!({
                "baseColorFactor": self.base_color.map(fraction).to_array(),
                "metallicFactor": fraction(self.metallic),
                "roughnessFactor": fraction(self.roughness),
                "baseColorTexture": base_color,
                "metallicRoughnessTexture": orm,
            })),
            "normalTexture": normal,
            "occlusionTexture": orm,
            "emissiveTexture": emission,
            "emissiveFactor": (glow != Vec3::ZERO).then_some(glow.to_array()),
            "alphaMode": match self.alpha_mode {
                AlphaMode::Opaque => None,
                AlphaMode::Mask => Some("MASK"),
                AlphaMode::Blend => Some("BLEND"),
            },
            "doubleSided": self.double_sided.then_some(true),
            "extensions": extensions,
        }))
    }
}

#[derive(Default)]
pub struct Textures {
    images: Vec<Value>,
    samplers: Vec<Value>,
    textures: Vec<Value>,
}

impl Textures {
    /// Returns the index of the texture.
    fn add(&mut self, view: usize, wrap: Wrap) -> usize {
        let sampler = json!({
            "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR,
            "wrapS": wrap as u32, "wrapT": wrap as u32,
        });
        let known = self.samplers.iter().position(|known| *known == sampler);
        let sampler = known.unwrap_or_else(|| push(&mut self.samplers, sampler));
        let image = json!({ "bufferView": view, "mimeType": "image/png" });
        let texture = json!({ "source": push(&mut self.images, image), "sampler": sampler });
        push(&mut self.textures, texture)
    }

    /// Moves its lists to the document.
    pub fn describe(self, root: &mut Value) {
        root["images"] = self.images.into();
        root["samplers"] = self.samplers.into();
        root["textures"] = self.textures.into();
    }
}
