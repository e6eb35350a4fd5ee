//! Passes on the GPU. A bake, a frame and a pick all record them through [`BoundPass`].

mod bound;
mod budget;
mod gpu_scene;
mod one_off;
mod scratch;
mod storage;

pub use bound::{BoundPass, PassInputs, Quality, workgroups};
pub use budget::check_budget;
pub use gpu_scene::{
    Geometry, GpuDraw, GpuGroup, GpuPass, GpuScene, GpuWork, Pipelines, Shapes, Snapshot, Targets,
};
pub use one_off::OneOff;
pub use scratch::Scratch;
pub use storage::{Output, PICTURE, Resources, Storage};
