//! A scene whose pipelines, meshes and bakes are all made.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrayvec::ArrayVec;
use indexmap::IndexSet;
use vkmarble_glsl::{Diagnostic, Diagnostics, Place, Shader};

use super::storage::{Output, Resources};
use crate::gpu::{Buffer, Device, Image, Label, MAX_COLORS, Pipeline};
use crate::profile::Cost;
use crate::scene::{
    Cadence, Camera, CameraChoices, Choices, Dispatch, Draw, HeightMap, Input, Repeat, Scene,
};
use crate::texels::Format;

/// One view of a scene, ready to draw. It never changes: an edit makes a new one, which shares
/// whatever the edit left alone. What changes from frame to frame is in a `SceneState`.
pub struct GpuScene {
    pub scene: Arc<Scene>,
    /// What it was built for.
    pub choices: Choices,
    /// The view's name, in a scene that has views.
    pub view: Option<String>,
    /// As the view has it. [`Self::start`] puts it on the ground.
    pub camera: Camera,
    /// What the camera must stay above. It is read back for a window, and for a walker.
    pub ground: Option<Arc<HeightMap>>,
    /// What making it took.
    pub costs: Vec<Cost>,
    /// Its frames change with the clock.
    pub follows_clock: bool,
    /// A mesh changes with the clock, and so needs building again as that moves.
    pub meshes_follow_clock: bool,
    pub reads_mouse: bool,
    /// Those that it reads.
    pub inputs: Vec<Input>,
    /// It can be drawn more quickly without MSAA.
    pub has_preview: bool,
    pub has_new_pipelines: bool,
    /// Some images are coarse, and the full build follows.
    pub is_draft: bool,
    /// The most samples a pixel in any pass.
    pub samples: u32,
    pub(crate) picture_format: Format,
    /// What runs in a frame, in order.
    pub(crate) groups: Arc<[GpuGroup]>,
    /// What made `baked`, if the picture is to be probed.
    pub(crate) bakes: Vec<GpuGroup>,
    pub(crate) baked: Resources,
    pub(crate) device: Arc<Device>,
    /// A hash of all that it is made from.
    pub(crate) key: u64,
}

/// A scene's passes with the images and buffers of its frames. It follows those as they change.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) groups: Arc<[GpuGroup]>,
    pub(crate) resources: Arc<Resources>,
    pub(crate) device: Arc<Device>,
}

/// Passes that run in turn, round after round.
pub struct GpuGroup {
    pub label: Label,
    pub passes: Vec<Arc<GpuPass>>,
    pub repeat: Repeat,
    pub cadence: Cadence,
    pub feeds_history: bool,
}

pub struct GpuPass {
    pub label: Label,
    pub place: Place,
    pub outputs: Vec<Output>,
    pub work: GpuWork,
}

pub enum GpuWork {
    /// A copy of the texels that the host has for this frame.
    Upload(Input),
    Dispatch {
        dispatch: Dispatch,
        pipeline: Arc<Pipeline>,
    },
    Draws {
        draws: Vec<GpuDraw>,
        targets: Targets,
        /// Linear.
        background: [f32; 4],
    },
}

/// What a pass draws into.
#[derive(Clone)]
pub struct Targets {
    pub colors: ArrayVec<Format, MAX_COLORS>,
    pub has_depth: bool,
    pub samples: u32,
    /// Colours are to be multiplied by their alpha.
    pub is_transparent: bool,
}

pub struct GpuDraw {
    pub draw: Draw,
    /// `None` if it is timed only as a part of its pass.
    pub label: Option<Label>,
    pub pipelines: Pipelines,
    pub shapes: Shapes,
}

/// The triangles of a draw.
#[derive(Clone)]
pub struct Shapes {
    /// Each mesh, with the instances that are of it.
    pub parts: Vec<(Geometry, Range<u32>)>,
    pub instances: Option<Arc<Buffer>>,
}

#[derive(Clone)]
pub struct Pipelines {
    pub full: Arc<Pipeline>,
    /// Without MSAA.
    pub preview: Option<Arc<Pipeline>>,
    /// It replaces every pixel, so nothing needs clearing first.
    pub covers: bool,
    /// Its colours are sRGB already, and go into the picture as they are.
    pub writes_srgb: bool,
    /// For clicks, and made at the first.
    pub picking: Arc<OnceLock<Arc<Pipeline>>>,
}

/// A mesh in one buffer: its vertices, their details if a shader reads those, and its indices.
#[derive(Clone)]
pub struct Geometry {
    pub buffer: Arc<Buffer>,
    pub details_at: Option<usize>,
    pub indices_at: usize,
    pub index_count: u32,
}

impl GpuScene {
    /// Where the view starts from, changed wherever `choices` say anything.
    pub fn start(&self, choices: &CameraChoices) -> Camera {
        match &self.ground {
            Some(ground) => ground.stand(choices.over(ground.start(self.camera))),
            None => choices.over(self.camera),
        }
    }

    /// Whether it has the same shaders, images and meshes as `other`.
    pub fn draws_like(&self, other: &Self) -> bool {
        self.key == other.key
    }

    /// Whether a frame depends on the frames before it.
    pub fn has_history(&self) -> bool {
        self.groups.iter().any(|group| group.feeds_history)
    }

    /// The start of a message about a frame that failed, which names the shaders in it.
    pub fn failure(&self) -> String {
        let passes = self.groups.iter().flat_map(|group| &group.passes);
        let paths: IndexSet<String> = passes
            .flat_map(|pass| pass.shaders())
            .map(|shader| shader.path.display().to_string())
            .collect();
        format!("cannot draw with {}", Vec::from_iter(paths).join(", "))
    }
}

impl Snapshot {
    /// The image `name`, if these frames fill it.
    pub(crate) fn frame_image(&self, name: &str) -> Option<&Arc<Image>> {
        let passes = self.groups.iter().flat_map(|group| &group.passes);
        let mut outputs = passes.flat_map(|pass| &pass.outputs);
        let output = outputs.find(|output| output.name == name)?;
        self.resources[&output.name].image()
    }
}

impl Pipelines {
    pub fn new(full: Arc<Pipeline>, preview: Option<Arc<Pipeline>>) -> Self {
        Self {
            full,
            preview,
            covers: false,
            writes_srgb: false,
            picking: Arc::default(),
        }
    }

    pub fn get(&self, is_preview: bool) -> &Arc<Pipeline> {
        let preview = self.preview.as_ref().filter(|_| is_preview);
        preview.unwrap_or(&self.full)
    }
}

impl GpuPass {
    /// `error`, at the line that declares this pass.
    pub fn blame(&self, error: &anyhow::Error) -> Diagnostics {
        Diagnostic::error(&self.place, format!("{error:#}")).into()
    }

    /// `None` unless it draws.
    pub fn targets(&self) -> Option<&Targets> {
        match &self.work {
            GpuWork::Upload(_) | GpuWork::Dispatch { .. } => None,
            GpuWork::Draws { targets, .. } => Some(targets),
        }
    }

    pub fn samples(&self) -> u32 {
        self.targets().map_or(1, |targets| targets.samples)
    }

    pub fn draws(&self) -> &[GpuDraw] {
        match &self.work {
            GpuWork::Upload(_) | GpuWork::Dispatch { .. } => &[],
            GpuWork::Draws { draws, .. } => draws,
        }
    }

    /// A draw's fragment shader comes before its vertex shader, as the likelier to be the user's.
    pub fn shaders(&self) -> impl Iterator<Item = &Arc<Shader>> {
        let compute = match &self.work {
            GpuWork::Dispatch { dispatch, .. } => Some(&dispatch.shader),
            GpuWork::Upload(_) | GpuWork::Draws { .. } => None,
        };
        let draws = self.draws().iter();
        compute
            .into_iter()
            .chain(draws.flat_map(|each| each.draw.shaders.iter().rev()))
    }
}
