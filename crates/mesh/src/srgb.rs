//! The sRGB curve, in which OBJ and PLY keep their colours.

pub fn decode(value: f32) -> f32 {
    match value <= 0.04045 {
        true => value / 12.92,
        false => ((value + 0.055) / 1.055).powf(2.4),
    }
}

pub fn encode(linear: f32) -> f32 {
    match linear <= 0.003_130_8 {
        true => linear * 12.92,
        false => 1.055 * linear.powf(2.4f32.recip()) - 0.055,
    }
}
