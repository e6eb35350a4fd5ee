//! From the red, green and blue of a file to those of sRGB, in linear light.

use glam::{DMat3, Mat3, Vec3};
use moxcms::{
    Chromaticity, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, MatrixCoefficients,
    TransferCharacteristics,
};

/// Profiles of sRGB differ from each other by less than this.
const NEAR_SRGB: f32 = 0.01;
/// Primaries that miss white by more than this are absent or damaged.
const NEAR_WHITE: f32 = 0.1;
/// So are those that span less than this share of sRGB's colours.
const LEAST_GAMUT: f32 = 0.05;

/// `None` if there is nothing to convert.
pub fn of_profile(profile: &ColorProfile) -> Option<Mat3> {
    let rows = profile.transform_matrix(&ColorProfile::new_srgb()).v;
    let matrix = DMat3::from_cols_array_2d(&rows).transpose().as_mat3();
    let is_sound = profile.color_space == DataColorSpace::Rgb
        && matrix.determinant() > LEAST_GAMUT
        && (matrix * Vec3::ONE).abs_diff_eq(Vec3::ONE, NEAR_WHITE);
    (is_sound && !matrix.abs_diff_eq(Mat3::IDENTITY, NEAR_SRGB)).then_some(matrix)
}

/// Those that ITU-T H.273 gives this number.
pub fn of_code(code: u8) -> Option<Mat3> {
    of_profile(&ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: code.try_into().ok()?,
        transfer_characteristics: TransferCharacteristics::Srgb,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    }))
}

/// Those of a PNG's cHRM chunk.
pub fn of_chromaticities(chunk: png::SourceChromaticities) -> Option<Mat3> {
    let [white, red, green, blue] = [chunk.white, chunk.red, chunk.green, chunk.blue]
        .map(|(x, y)| Chromaticity::new(x.into_value(), y.into_value()));
    let mut profile = ColorProfile::new_srgb();
    profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    of_profile(&profile)
}
