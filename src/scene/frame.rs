//! The uniform block at binding 0: the host's side of `<vkmarble/frame.glsl>`.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use vkmarble_glsl::{Member, Scalar, Shader, Stage, Type};

use super::{Camera, Loaded, refuse};

/// The state of the clock and the pointer, for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    /// Seconds on the clock.
    pub time: f64,
    /// Seconds since the previous frame.
    pub delta: f32,
    pub index: u32,
    /// As Shadertoy's `iMouse`.
    pub mouse: Vec4,
}

impl Moment {
    /// A first frame, at `time`.
    pub fn at(time: f64) -> Self {
        Self::of_frame(0, 60.0, time)
    }

    /// Frame `index` of an animation at `rate` frames a second, whose frame 0 is at `start`.
    pub fn of_frame(index: u32, rate: f64, start: f64) -> Self {
        Self {
            time: start + f64::from(index) / rate,
            delta: rate.recip() as f32,
            index,
            mouse: Vec4::ZERO,
        }
    }

    /// The time that shaders get.
    pub fn shader_time(&self) -> f32 {
        self.time as f32
    }
}

/// The block's bytes, laid out as std140 has them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FrameUniforms {
    resolution: Vec2,
    pixel_aspect: f32,
    time: f32,
    mouse: Vec4,
    index: u32,
    time_delta: f32,
    _before_matrices: [u32; 2],
    model: Mat4,
    view: Mat4,
    projection: Mat4,
    eye: Vec3,
    _end: u32,
}

impl FrameUniforms {
    /// The block for a picture of this size in pixels.
    pub fn new([width, height]: [u32; 2], camera: &Camera, moment: &Moment) -> Self {
        let resolution = Vec2::new(width as f32, height as f32);
        Self {
            resolution,
            pixel_aspect: 1.0,
            time: moment.shader_time(),
            mouse: moment.mouse,
            index: moment.index,
            time_delta: moment.delta,
            model: camera.model(moment.time),
            view: camera.view(),
            projection: camera.projection(resolution.x / resolution.y),
            eye: camera.eye(),
            ..Self::zeroed()
        }
    }
}

/// Whether `shader` reads a member that moves with the clock.
pub fn reads_clock(shader: &Shader) -> bool {
    let clock = [
        offset_of!(FrameUniforms, time),
        offset_of!(FrameUniforms, index),
        offset_of!(FrameUniforms, time_delta),
    ];
    used_members(shader).any(|member| clock.contains(&(member.offset as usize)))
}

pub fn reads_mouse(shader: &Shader) -> bool {
    used_members(shader).any(|member| member.offset as usize == offset_of!(FrameUniforms, mouse))
}

/// Checks that whatever `shader` declares at binding 0 is a part of the host's block.
pub fn check(shader: &Shader) -> Loaded<()> {
    let Some(block) = &shader.interface.frame else {
        return Ok(());
    };
    if let Some(member) = block
        .members
        .iter()
        .find(|member| expected(&member.name) != Some((member.offset as usize, member.ty)))
    {
        let message = format!(
            "binding 0 is the host's block, which has no `{} {}` there. Use `#include <vkmarble/frame.glsl>`, and make your own values push constants",
            member.ty, member.name
        );
        return refuse(&member.place, message);
    }
    if let Some(member) = used_members(shader)
        .next()
        .filter(|_| shader.stage == Stage::Compute)
    {
        let message = format!(
            "{} bakes an image before any frame, so it cannot read `{}`. For the clock, add `float time` to its push constants",
            shader.path.display(),
            member.name
        );
        return refuse(&member.place, message);
    }
    Ok(())
}

fn used_members(shader: &Shader) -> impl Iterator<Item = &Member> {
    shader
        .interface
        .frame
        .iter()
        .flat_map(|block| &block.members)
        .filter(|member| member.used)
}

/// The offset and the type of a member, under our name for it or Shadertoy's.
fn expected(name: &str) -> Option<(usize, Type)> {
    let floats = |rows, columns| Type {
        scalar: Scalar::Float,
        rows,
        columns,
    };
    Some(match name {
        "resolution" => (offset_of!(FrameUniforms, resolution), floats(2, 1)),
        "iResolution" => (offset_of!(FrameUniforms, resolution), floats(3, 1)),
        "pixel_aspect" => (offset_of!(FrameUniforms, pixel_aspect), floats(1, 1)),
        "time" | "iTime" => (offset_of!(FrameUniforms, time), floats(1, 1)),
        "mouse" | "iMouse" => (offset_of!(FrameUniforms, mouse), floats(4, 1)),
        "index" | "iFrame" => (
            offset_of!(FrameUniforms, index),
            Type {
                scalar: Scalar::Int,
                ..floats(1, 1)
            },
        ),
        "time_delta" | "iTimeDelta" => (offset_of!(FrameUniforms, time_delta), floats(1, 1)),
        "model" => (offset_of!(FrameUniforms, model), floats(4, 4)),
        "view" => (offset_of!(FrameUniforms, view), floats(4, 4)),
        "projection" => (offset_of!(FrameUniforms, projection), floats(4, 4)),
        "eye" => (offset_of!(FrameUniforms, eye), floats(3, 1)),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spin_is_smooth_after_a_week() {
        let (week, camera) = (
            7.0 * 86_400.0 + 3000.0,
            Camera {
                spin: 60.0,
                ..Camera::default()
            },
        );
        for index in 0..600 {
            let [now, next] = [index, index + 1].map(|index| Moment::of_frame(index, 60.0, week));
            let [from, to] =
                [now, next].map(|moment| camera.model(moment.time).transform_vector3(Vec3::X));
            assert!((from.distance(to).to_degrees() - 1.0).abs() < 1e-2);
        }
    }
}
