//! A scene whose GPU objects are all made.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::Quality;
use super::cache::Key;
use crate::gpu::{Bindings, Buffer, Device, Label, Pass, Pipeline};
use crate::profile::Cost;
use crate::scene::{Camera, Choices, HeightMap, Scene};

/// One view of a scene, ready to draw. It never changes: an edit makes a new one, which shares
/// whatever the edit left alone.
pub struct GpuScene {
    pub scene: Arc<Scene>,
    /// What it was built for.
    pub choices: Choices,
    /// The view's name, in a scene that has views.
    pub view: Option<String>,
    /// Where the view starts from.
    pub camera: Camera,
    /// What the camera must stay above. Only a window's builder reads it back.
    pub ground: Option<Arc<HeightMap>>,
    /// What making it took.
    pub costs: Vec<Cost>,
    /// A draw changes with the clock.
    pub draws_follow_clock: bool,
    /// An image changes with the clock, and so needs building again as that moves.
    pub images_follow_clock: bool,
    pub reads_mouse: bool,
    /// It can be drawn more quickly without MSAA.
    pub has_preview: bool,
    pub has_new_pipelines: bool,
    /// Some images are coarse, and the full build follows.
    pub is_draft: bool,
    pub samples: u32,
    pub(super) draws: Vec<GpuDraw>,
    pub(super) frame_uniforms: Arc<Buffer>,
    pub(super) device: Arc<Device>,
    pub(super) key: Key,
}

pub(super) struct GpuDraw {
    /// Its place among the scene's draws.
    pub index: usize,
    pub label: Label,
    pub pipelines: Pipelines,
    pub bindings: Arc<Bindings>,
    pub shapes: Shapes,
}

/// The triangles of a draw.
pub(super) struct Shapes {
    /// Each mesh, with the instances that are of it.
    pub parts: Vec<(Geometry, Range<u32>)>,
    pub instances: Option<Arc<Buffer>>,
}

#[derive(Clone)]
pub(super) struct Pipelines {
    pub full: Arc<Pipeline>,
    /// Without MSAA.
    pub preview: Option<Arc<Pipeline>>,
    /// For clicks, and made at the first.
    pub picking: Arc<OnceLock<Arc<Pipeline>>>,
}

impl Pipelines {
    pub fn for_quality(&self, quality: Quality) -> &Arc<Pipeline> {
        match (quality, &self.preview) {
            (Quality::Preview, Some(preview)) => preview,
            _ => &self.full,
        }
    }
}

/// A mesh in one buffer: its vertices, then its indices.
#[derive(Clone)]
pub(super) struct Geometry {
    pub buffer: Arc<Buffer>,
    pub indices_at: usize,
    pub index_count: u32,
}

impl GpuScene {
    /// Whether it has the same shaders, images and meshes as `other`.
    pub fn draws_like(&self, other: &Self) -> bool {
        self.key == other.key
    }

    /// Whether `device` made it. No other can draw it.
    pub fn is_on(&self, device: &Arc<Device>) -> bool {
        Arc::ptr_eq(&self.device, device)
    }

    /// The start of a message about a frame that failed, which names the shaders in it.
    pub fn failure(&self) -> String {
        let shaders = self
            .draws
            .iter()
            .flat_map(|draw| self.scene.draws[draw.index].shaders.iter().rev());
        let paths: IndexSet<String> = shaders
            .map(|shader| shader.path.display().to_string())
            .collect();
        format!("cannot draw with {}", Vec::from_iter(paths).join(", "))
    }
}

impl GpuDraw {
    pub fn record(&self, pass: &mut Pass, pipeline: &Arc<Pipeline>, constants: &[u8]) {
        pass.bind(pipeline, &self.bindings, constants);
        if let Some(instances) = &self.shapes.instances {
            pass.bind_instances(instances);
        }
        for (geometry, instances) in self
            .shapes
            .parts
            .iter()
            .filter(|(_, instances)| !instances.is_empty())
        {
            pass.bind_geometry(&geometry.buffer, geometry.indices_at);
            pass.draw(0..geometry.index_count, instances.clone());
        }
    }
}
