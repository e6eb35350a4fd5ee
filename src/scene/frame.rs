//! The uniform block at binding 0: the host's side of `<vkmarble/frame.glsl>`.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use vkmarble_glsl::{Scalar, Shader, Type};

use super::Camera;
use super::errors::{Loaded, refuse};
use super::keys::Keys;

/// The state of the clock, the pointer and the keyboard, for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    /// Seconds on the clock.
    pub time: f64,
    /// Seconds since the previous frame.
    pub delta: f32,
    /// The frame's number. A scene's state moves on when this changes.
    pub index: u32,
    /// How often the clock has been set back to its start. A scene's state starts again each time.
    pub restarts: u32,
    /// As Shadertoy's `iMouse`.
    pub mouse: Vec4,
    pub keys: Keys,
    /// As Shadertoy's `iDate`. With none, the clock started at noon on 1 January 2000.
    pub date: Option<Vec4>,
}

/// Which run of its pass this is.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    /// How often the pass has run before.
    pub index: u32,
    /// How many runs it makes in a row.
    pub count: u32,
}

impl Round {
    /// That of a pass which runs once.
    pub const ONLY: Self = Self { index: 0, count: 1 };
}

/// Frames at even steps of time.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    /// The time of frame 0, in seconds.
    pub start: f64,
    /// Frames a second.
    pub rate: f64,
}

impl Timeline {
    /// From `start`, at 60 frames a second.
    pub fn from(start: f64) -> Self {
        Self { start, rate: 60.0 }
    }

    /// Of the frame `index`.
    pub fn moment(self, index: u32) -> Moment {
        Moment {
            time: self.start + f64::from(index) / self.rate,
            delta: self.rate.recip() as f32,
            index,
            ..Moment::default()
        }
    }
}

impl Moment {
    /// A first frame, at `time`.
    pub fn at(time: f64) -> Self {
        Timeline::from(time).moment(0)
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
    iteration: u32,
    shift: f32,
    model: Mat4,
    view: Mat4,
    projection: Mat4,
    eye: Vec3,
    iterations: u32,
    date: Vec4,
    /// In the picture's pixels, whatever is being drawn into.
    picture_mouse: Vec4,
    /// Supersampling's shift: in the pixels that are being filled, and then as a share of them.
    jitter: Vec4,
}

impl FrameUniforms {
    /// Where a shader finds the shift that [`jittered`](Self::jittered) sets.
    pub const JITTER_OFFSET: u32 = offset_of!(Self, jitter) as u32;

    /// The block for a run that fills `target` pixels, beside a `picture` of that size.
    pub fn new(
        picture: [u32; 2],
        target: [u32; 2],
        camera: &Camera,
        moment: &Moment,
        round: Round,
    ) -> Self {
        let resolution = UVec2::from(target).as_vec2();
        let scale = resolution / UVec2::from(picture).as_vec2();
        let since_midnight = (43_200.0 + moment.time) as f32;
        Self {
            resolution,
            pixel_aspect: 1.0,
            time: moment.shader_time(),
            mouse: moment.mouse * Vec4::from((scale, scale)),
            iteration: round.index,
            iterations: round.count,
            index: moment.index,
            time_delta: moment.delta,
            shift: camera.shift,
            model: camera.model(moment.time),
            view: camera.view(moment.time),
            projection: camera.projection(resolution.x / resolution.y),
            eye: camera.eye(moment.time),
            date: (moment.date).unwrap_or(Vec4::new(2000.0, 0.0, 1.0, since_midnight)),
            picture_mouse: moment.mouse,
            ..Self::zeroed()
        }
    }

    /// The block for a run whose samples lie this many pixels from the centres.
    pub fn jittered(self, pixels: Vec2) -> Self {
        let jitter = Vec4::from((pixels, pixels / self.resolution));
        Self { jitter, ..self }
    }
}

/// Whether `shader` reads a member that moves with the clock.
pub fn reads_clock(shader: &Shader) -> bool {
    reads_any(shader, &["time", "index", "time_delta", "date"])
}

/// Whether `shader` reads where the pointer is.
pub fn reads_mouse(shader: &Shader) -> bool {
    reads_any(shader, &["mouse", "iPictureMouse"])
}

pub fn reads_camera(shader: &Shader) -> bool {
    reads_pose(shader) || reads_projection(shader) || reads_shift(shader)
}

/// Whether `shader` reads where the camera is, or which way it looks.
pub fn reads_pose(shader: &Shader) -> bool {
    reads_any(shader, &["model", "view", "eye"])
}

pub fn reads_projection(shader: &Shader) -> bool {
    reads_any(shader, &["projection"])
}

pub fn reads_shift(shader: &Shader) -> bool {
    reads_any(shader, &["shift"])
}

pub fn reads_resolution(shader: &Shader) -> bool {
    reads_any(shader, &["resolution"])
}

pub fn reads_iteration(shader: &Shader) -> bool {
    reads_any(shader, &["iteration"])
}

/// By offset, so that Shadertoy's names count too.
fn reads_any(shader: &Shader, names: &[&str]) -> bool {
    let mut wanted = names.iter().filter_map(|name| expected(name));
    let members = shader
        .interface
        .frame
        .iter()
        .flat_map(|block| &block.members);
    wanted.any(|(offset, _)| {
        members
            .clone()
            .any(|it| it.used && it.offset as usize == offset)
    })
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
    Ok(())
}

/// The offset and the type of a member, under our name for it or Shadertoy's.
fn expected(name: &str) -> Option<(usize, Type)> {
    let floats = |rows, columns| Type {
        scalar: Scalar::Float,
        rows,
        columns,
    };
    let whole = Type::vector(Scalar::Int, 1);
    Some(match name {
        "resolution" => (offset_of!(FrameUniforms, resolution), floats(2, 1)),
        "iResolution" => (offset_of!(FrameUniforms, resolution), floats(3, 1)),
        "pixel_aspect" => (offset_of!(FrameUniforms, pixel_aspect), floats(1, 1)),
        "time" | "iTime" => (offset_of!(FrameUniforms, time), floats(1, 1)),
        "mouse" | "iMouse" => (offset_of!(FrameUniforms, mouse), floats(4, 1)),
        "iPictureMouse" => (offset_of!(FrameUniforms, picture_mouse), floats(4, 1)),
        "index" | "iFrame" => (offset_of!(FrameUniforms, index), whole),
        "iteration" | "iBufferFrame" => (offset_of!(FrameUniforms, iteration), whole),
        "iterations" => (offset_of!(FrameUniforms, iterations), whole),
        "time_delta" | "iTimeDelta" => (offset_of!(FrameUniforms, time_delta), floats(1, 1)),
        "shift" => (offset_of!(FrameUniforms, shift), floats(1, 1)),
        "model" => (offset_of!(FrameUniforms, model), floats(4, 4)),
        "view" => (offset_of!(FrameUniforms, view), floats(4, 4)),
        "projection" => (offset_of!(FrameUniforms, projection), floats(4, 4)),
        "eye" => (offset_of!(FrameUniforms, eye), floats(3, 1)),
        "date" | "iDate" => (offset_of!(FrameUniforms, date), floats(4, 1)),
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
            let [now, next] = [index, index + 1].map(|index| Timeline::from(week).moment(index));
            let [from, to] =
                [now, next].map(|moment| camera.model(moment.time).transform_vector3(Vec3::X));
            assert!((from.distance(to).to_degrees() - 1.0).abs() < 1e-2);
        }
    }
}
