//! Transfer functions: from the whole numbers in a file to linear light.

use anyhow::Result;
use glam::{Mat3, Vec3};
use moxcms::{ColorProfile, TransferCharacteristics};

use super::primaries;
use crate::texels::{Format, ImageDesc, TexelFormat, Texels, sixteen_bits, srgb_to_linear};

/// A curve this near sRGB's is meant as sRGB's. A gamma of 2.2 is within 0.009.
const NEAR_SRGB: f32 = 0.01;
const NEAR_LINEAR: f32 = 1e-4;

pub enum Transfer {
    Linear,
    Srgb,
    /// A curve, and then the matrix to sRGB's primaries if the file has others.
    Other(Box<dyn Fn(f32) -> f32>, Option<Mat3>),
}

impl Transfer {
    /// The PNG standard's order of precedence: cICP, iCCP, sRGB, and gAMA with cHRM.
    pub fn of_png(info: &png::Info) -> Self {
        let to_srgb = info.chromaticities().and_then(primaries::of_chromaticities);
        let gamma = info.gamma().map(|gamma| gamma.into_value());
        info.coding_independent_code_points
            .and_then(Self::of_codes)
            .or_else(|| Self::of_profile(info.icc_profile.as_deref()))
            .unwrap_or_else(|| match gamma.filter(|gamma| *gamma > 0.0) {
                Some(gamma) => Self::new(move |level| level.powf(1.0 / gamma), to_srgb),
                None => Self::new(srgb_to_linear, to_srgb),
            })
    }

    /// The tone curve and the primaries of an ICC profile, if it has a curve.
    pub fn of_profile(profile: Option<&[u8]>) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(profile?).ok()?;
        let to_srgb = primaries::of_profile(&profile);
        let curve = profile.green_trc.or(profile.gray_trc)?;
        let curve = curve.make_linear_evaluator().ok()?;
        Some(Self::new(move |level| curve.evaluate_value(level), to_srgb))
    }

    fn of_codes(codes: png::CodingIndependentCodePoints) -> Option<Self> {
        match TransferCharacteristics::try_from(codes.transfer_function).ok()? {
            TransferCharacteristics::Reserved | TransferCharacteristics::Unspecified => None,
            curve => Some(Self::new(
                move |level| curve.linearize(level.into()) as f32,
                primaries::of_code(codes.color_primaries),
            )),
        }
    }

    fn new(curve: impl Fn(f32) -> f32 + 'static, to_srgb: Option<Mat3>) -> Self {
        if to_srgb.is_some() {
            return Self::Other(Box::new(curve), to_srgb);
        }
        let is_near = |other: fn(f32) -> f32, margin: f32| {
            let mut levels = (0..=u8::MAX).map(|level| f32::from(level) / 255.0);
            levels.all(|level| (curve(level) - other(level)).abs() < margin)
        };
        if is_near(srgb_to_linear, NEAR_SRGB) {
            Self::Srgb
        } else if is_near(|level| level, NEAR_LINEAR) {
            Self::Linear
        } else {
            Self::Other(Box::new(curve), None)
        }
    }

    /// Texels that a shader reads as linear. Those that are not must be whole numbers.
    pub fn decode(self, texels: Texels) -> Result<Texels> {
        use TexelFormat::{R8, Rgba8};
        match (self, texels.desc.format) {
            (Self::Linear, _) => Ok(texels),
            (Self::Srgb, Format::Linear(Rgba8)) => Ok(Texels {
                desc: ImageDesc {
                    format: Format::SrgbRgba,
                    ..texels.desc
                },
                bytes: texels.bytes,
            }),
            // Not every device has sRGB with one channel.
            (Self::Srgb, Format::Grey(R8)) => {
                let desc = ImageDesc {
                    format: Format::SrgbRgba,
                    ..texels.desc
                };
                desc.check_limits()?;
                let bytes = texels
                    .bytes
                    .iter()
                    .flat_map(|&grey| [grey, grey, grey, u8::MAX]);
                Ok(Texels {
                    desc,
                    bytes: bytes.collect(),
                })
            }
            (Self::Srgb, _) => through(srgb_to_linear, None, &texels),
            (Self::Other(curve, to_srgb), _) => through(curve, to_srgb, &texels),
        }
    }
}

/// Takes all but alpha through `curve` and `to_srgb`, and clips what sRGB cannot show. Eight bits of
/// linear light would show bands, so it gives 16.
fn through(curve: impl Fn(f32) -> f32, to_srgb: Option<Mat3>, texels: &Texels) -> Result<Texels> {
    let format = match (texels.desc.format, texels.desc.format.channels()) {
        (Format::Grey(_), _) => Format::Grey(TexelFormat::R16),
        (_, 1) => Format::Linear(TexelFormat::R16),
        (_, 2) => Format::Linear(TexelFormat::Rg16),
        _ => Format::Linear(TexelFormat::Rgba16),
    };
    let desc = ImageDesc {
        format,
        ..texels.desc
    };
    desc.check_limits()?;
    let table: Vec<f32> = (0..=u16::MAX)
        .map(|stored| curve(f32::from(stored) / 65535.0))
        .collect();
    let mut bytes = Vec::with_capacity(desc.byte_len());
    for [r, g, b, a] in texels.values() {
        let linear = Vec3::new(r, g, b).map(|value| table[usize::from(sixteen_bits(value))]);
        let color = to_srgb.map_or(linear, |matrix| matrix * linear);
        let [r, g, b] = color.to_array().map(sixteen_bits);
        bytes.extend_from_slice(bytemuck::cast_slice(
            &[r, g, b, sixteen_bits(a)][..format.channels()],
        ));
    }
    Ok(Texels { desc, bytes })
}
