//! The one kind of work: a pass reads resources by their names, and writes others.

use std::sync::Arc;

use vkmarble_glsl::{Place, Shader, Workgroup};

/// What a shader puts before a name, to read the contents from before the latest run.
pub const PREVIOUS: &str = "previous_";

/// What fills some images, a buffer, or the picture.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Its label in timings and in RenderDoc.
    pub name: String,
    pub work: Work,
    /// None means the picture.
    pub writes: Vec<String>,
    pub reads: Vec<Read>,
    pub repeat: Repeat,
    pub place: Place,
}

/// How a pass fills what it writes.
#[derive(Clone, Debug)]
pub enum Work {
    /// The host has the texels, from a file, from Perlin noise or from an input.
    Upload,
    Dispatch(Dispatch),
    /// Places in the scene's list of draws.
    Draws(Vec<usize>),
}

/// A run of a compute shader.
#[derive(Clone, Debug)]
pub struct Dispatch {
    pub shader: Arc<Shader>,
    /// `None` means one for each texel or element.
    pub invocations: Option<[u32; 3]>,
    /// What it writes is zeroed before each run.
    pub clears: bool,
}

/// One input of a pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    /// Of the image or the buffer, without [`PREVIOUS`].
    pub name: String,
    pub kind: ReadKind,
    /// The draw that reads it, which a view may leave out.
    pub draw: Option<usize>,
}

/// Which contents a pass reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadKind {
    Current,
    Previous,
}

/// How often a pass runs in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repeat {
    /// It goes on from where it was.
    Steps(u32),
    /// It starts from zero.
    Iterations(u32),
}

/// Passes that run in turn, round after round. Most groups have one pass and one round.
#[derive(Clone, Debug)]
pub struct Group {
    pub passes: Vec<Pass>,
    pub cadence: Cadence,
    /// A later frame depends on what it makes now.
    pub feeds_history: bool,
    /// What it makes changes as the clock moves.
    pub follows_clock: bool,
}

/// When a group runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cadence {
    /// A bake: when something that it is made from changes.
    OnChange,
    /// For each picture. Running it twice does no harm.
    EveryDraw,
    /// When the clock moves, and only then: it builds on its own past.
    EveryStep,
}

impl Pass {
    /// Whether it is a compute shader that reads what it writes.
    pub fn works_in_place(&self) -> bool {
        let Work::Dispatch(Dispatch { shader, .. }) = &self.work else {
            return false;
        };
        shader.interface.storage_images.iter().any(|it| it.reads)
            || (shader.interface.buffers.iter()).any(|it| it.reads && it.writes)
    }
}

impl Dispatch {
    /// The shader's own.
    pub fn workgroup(&self) -> &Workgroup {
        let workgroup = self.shader.interface.workgroup.as_ref();
        workgroup.expect("the checker gives every compute shader one")
    }

    /// How many run along each axis, to fill an image of this size. A buffer counts as one texel.
    pub fn invocations_for(&self, texels: [u32; 3]) -> [u32; 3] {
        self.invocations.unwrap_or(texels)
    }

    /// How many workgroups along each axis it takes to have this many invocations.
    pub fn groups_for(&self, invocations: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| invocations[axis].div_ceil(self.workgroup().size[axis]))
    }
}

impl Repeat {
    /// The default.
    pub const ONCE: Self = Self::Steps(1);

    /// How many runs that is.
    pub fn rounds(self) -> u32 {
        let (Self::Steps(rounds) | Self::Iterations(rounds)) = self;
        rounds
    }

    /// Whether the first round starts from zero.
    pub fn restarts(self) -> bool {
        matches!(self, Self::Iterations(_))
    }
}

impl Group {
    /// That of the first thing that it writes.
    pub fn name(&self) -> &str {
        self.writes().next().unwrap_or(&self.passes[0].name)
    }

    /// It is the same for all its passes.
    pub fn repeat(&self) -> Repeat {
        self.passes[0].repeat
    }

    /// The images and buffers that it fills.
    pub fn writes(&self) -> impl Iterator<Item = &String> {
        self.passes.iter().flat_map(|pass| &pass.writes)
    }
}

/// The samplers and buffers that `shader` really uses, by the names that it gives them.
pub fn names_used_by(shader: &Shader) -> impl Iterator<Item = &str> {
    let samplers = shader.interface.samplers.iter().filter(|each| each.used);
    let buffers = shader.interface.buffers.iter().filter(|each| each.used);
    let samplers = samplers.map(|sampler| sampler.name.as_str());
    samplers.chain(buffers.map(|buffer| buffer.name.as_str()))
}
