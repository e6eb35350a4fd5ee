//! A frame that has been drawn, with all that it takes to run one of its passes again.

use std::borrow::BorrowMut;
use std::sync::Arc;

use anyhow::{Context, Result};
use vkmarble_glsl::probe::Region;
use vkmarble_glsl::{Shader, Stage};

use crate::render::build::Builder;
use crate::render::frame::{FrameInputs, Player, Renderer, SceneState};
use crate::render::pass::{
    GpuDraw, GpuGroup, GpuPass, GpuWork, PICTURE, PassInputs, Quality, Resources, Storage,
};
use crate::scene::{
    Cadence, Camera, Moment, Scene, Timeline, Values, WrongChoice, shown_image, unknown,
};

/// It follows the images and buffers as later frames change them.
#[derive(Clone)]
pub struct Capture {
    pub scene: Arc<Scene>,
    /// The picture's.
    pub size: [u32; 2],
    values: Values,
    camera: Camera,
    moment: Moment,
    /// Any bakes, and then the frame's passes in order.
    pub(super) runs: Vec<Run>,
    pub(super) resources: Resources,
}

/// Which pass is meant. The default is the one that makes the picture.
#[derive(Clone, Default, PartialEq)]
pub struct Target {
    /// An image or a buffer.
    pub image: Option<String>,
    pub draw: Option<String>,
}

/// The latest run of a pass that has shaders.
#[derive(Clone)]
pub(super) struct Run {
    pub pass: Arc<GpuPass>,
    pub iteration: u32,
    pub rounds: u32,
    pub is_bake: bool,
    /// What it stores into was zero before it.
    pub starts_clear: bool,
    /// Its pixels, or its invocations.
    pub grid: [u32; 3],
    /// Its first row is the bottom of what it shows, as in OpenGL.
    pub is_upward: bool,
}

/// One shader of a run.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub run: &'a Run,
    /// Among the pass's draws. A dispatch has 0.
    pub draw: usize,
    pub stage: Stage,
}

/// A [`Target`] that has been found.
pub(super) struct Found<'a> {
    pub run: &'a Run,
    pub draw: Option<usize>,
    /// Among the pass's outputs.
    pub output: usize,
    /// It stands for the picture, which shows it upside down and takes its colours for sRGB.
    pub is_canvas: bool,
}

impl Capture {
    /// `state` has just been drawn with `inputs`. Before its first frame there is nothing.
    pub fn new(inputs: &FrameInputs, state: &SceneState) -> Option<Self> {
        let snapshot = state.snapshot()?;
        let scene = inputs.built.scene.clone();
        let has_canvas = scene.draws.iter().any(|draw| shown_image(draw).is_some());
        let run = |group: &GpuGroup, pass: &Arc<GpuPass>| {
            let is_bake = group.cadence == Cadence::OnChange;
            let image = scene.images.get(&pass.outputs[0].name);
            let finest = image.and_then(|it| it.ladder.as_ref()?.rungs().last());
            let rounds = finest.map_or(group.repeat.rounds(), |rung| rung.rounds);
            let texels = match pass.outputs[0].storage_for(inputs.size) {
                Storage::Image(desc, _) => desc.size,
                Storage::Buffer { .. } => [1; 3],
            };
            let dispatch = match &pass.work {
                GpuWork::Dispatch { dispatch, .. } => Some(dispatch),
                GpuWork::Draws { .. } | GpuWork::Upload(_) => None,
            };
            let is_toy = pass.shaders().next()?.is_shadertoy;
            Some(Run {
                pass: pass.clone(),
                iteration: match is_bake || group.repeat.restarts() {
                    true => rounds - 1,
                    false => state.last_iteration(pass),
                },
                rounds,
                is_bake,
                starts_clear: dispatch.is_none_or(|it| it.clears)
                    || (rounds == 1 && group.cadence != Cadence::EveryStep),
                grid: dispatch.and_then(|it| it.invocations).unwrap_or(texels),
                is_upward: pass.outputs[0].name != PICTURE && (is_toy || has_canvas),
            })
        };
        let groups = inputs.built.bakes.iter().chain(&*snapshot.groups);
        let passes = groups.flat_map(|group| group.passes.iter().map(move |pass| (group, pass)));
        Some(Self {
            runs: passes
                .filter_map(|(group, pass)| run(group, pass))
                .collect(),
            resources: Resources::clone(&snapshot.resources),
            scene,
            size: inputs.size,
            values: inputs.values.clone(),
            camera: inputs.camera,
            moment: inputs.moment,
        })
    }

    /// Draws the frame `index`, as [`Player::play_to`] does.
    pub fn play(
        player: &mut Player<impl BorrowMut<Builder>>,
        renderer: &mut Renderer,
        size: [u32; 2],
        timeline: Timeline,
        index: u32,
    ) -> Result<Self> {
        player.play_to(renderer, size, timeline, index)?;
        let (inputs, state) = player.latest(size, timeline.moment(index));
        Self::new(&inputs, state).context("no frame was drawn")
    }

    pub(super) fn inputs(&self) -> PassInputs<'_> {
        PassInputs {
            scene: &self.scene,
            values: &self.values,
            camera: self.camera,
            moment: self.moment,
            size: self.size,
            quality: Quality::Full,
            pixel: None,
        }
    }

    /// The run that fills an image or a buffer, and which of its outputs that is.
    pub(super) fn writer_of(&self, name: &str) -> Option<(&Run, usize)> {
        let output = |run: &Run| run.pass.outputs.iter().position(|it| it.name == name);
        self.runs.iter().find_map(|run| Some((run, output(run)?)))
    }

    pub(super) fn find(&self, target: &Target) -> Result<Found<'_>, WrongChoice> {
        let writer = |name: &str| {
            self.writer_of(name).ok_or_else(|| {
                WrongChoice(match name {
                    PICTURE => "nothing draws the picture in this view".to_owned(),
                    _ => format!("no shader fills `{name}`: its texels come from the host"),
                })
            })
        };
        let named = target.image.as_deref().map(writer).transpose()?;
        if let Some(name) = &target.draw {
            let runs = self.runs.iter();
            let runs = runs.filter(|run| named.is_none_or(|(it, _)| std::ptr::eq(it, *run)));
            let subjects = runs
                .flat_map(Run::subjects)
                .filter(|it| it.stage == Stage::Fragment);
            let subjects = Vec::from_iter(subjects);
            let subject = subjects.iter().find(|it| it.name() == name);
            let names = subjects.iter().map(|it| it.name());
            let subject = subject.ok_or_else(|| WrongChoice(unknown("draw", name, names)))?;
            return Ok(Found {
                run: subject.run,
                draw: Some(subject.draw),
                output: named.map_or(0, |(_, output)| output),
                is_canvas: false,
            });
        }
        let (run, output) = named.map_or_else(|| writer(PICTURE), Ok)?;
        let canvas = run.shown_image().and_then(|name| self.writer_of(name));
        let (run, output) = canvas.unwrap_or((run, output));
        Ok(Found {
            run,
            draw: None,
            output,
            is_canvas: canvas.is_some(),
        })
    }
}

impl Run {
    /// Its fragment shaders, or its compute shader.
    pub fn subjects(&self) -> impl Iterator<Item = Subject<'_>> + Clone {
        let (count, stage) = match &self.pass.work {
            GpuWork::Draws { draws, .. } => (draws.len(), Stage::Fragment),
            GpuWork::Dispatch { .. } | GpuWork::Upload(_) => (1, Stage::Compute),
        };
        (0..count).map(move |draw| Subject {
            run: self,
            draw,
            stage,
        })
    }

    /// What it fills, unless that is the picture.
    pub fn image(&self) -> Option<&str> {
        Some(self.pass.outputs[0].name.as_str()).filter(|&name| name != PICTURE)
    }

    /// The canvas, if all that this does is to show one.
    pub fn shown_image(&self) -> Option<&str> {
        match self.pass.draws() {
            [only] if self.image().is_none() => shown_image(&only.draw),
            _ => None,
        }
    }

    pub fn whole(&self) -> Region {
        Region {
            min: [0; 3],
            size: self.grid,
        }
    }

    /// From a point of its grid to where that is seen, and back.
    pub fn upright(&self, [x, y, z]: [u32; 3]) -> [u32; 3] {
        [
            x,
            if self.is_upward {
                self.grid[1] - 1 - y
            } else {
                y
            },
            z,
        ]
    }
}

impl<'a> Subject<'a> {
    pub fn gpu_draw(&self) -> Option<&'a GpuDraw> {
        self.run.pass.draws().get(self.draw)
    }

    pub fn shader(&self) -> &'a Arc<Shader> {
        match self.gpu_draw() {
            Some(each) => &each.draw.shaders[usize::from(self.stage == Stage::Fragment)],
            None => self.run.pass.shaders().next().expect("a run has a shader"),
        }
    }

    /// That of the draw, or of what the dispatch fills.
    pub fn name(&self) -> &'a str {
        let output = &self.run.pass.outputs[0].name;
        self.gpu_draw().map_or(output, |each| &each.draw.name)
    }
}
