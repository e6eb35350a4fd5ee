//! From a scene to its GPU objects: which groups of passes to build, bake, draft or restore.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::bakes;
use super::cache::{Cache, Key};
use super::groups::{BuildContext, GroupBuilder};
use super::keeping::Keeper;
use super::plan::{PictureSpec, Plan};
use super::request::BuildRequest;
use crate::gpu::Commands;
use crate::profile::{Cost, CostKind};
use crate::render::context::Gpu;
use crate::render::pass::{GpuDraw, GpuGroup, GpuScene, Resources, check_budget};
use crate::render::timer::FrameTimer;
use crate::scene::{Cadence, Camera, Group, Work, hash_of, reads_mouse};

/// A draft before a build quicker than this would only flicker.
const WORTH_A_DRAFT: Duration = Duration::from_millis(100);

/// Builds scenes, and reuses from the last build whatever is made from the same things.
pub struct Builder {
    probe: Commands,
    pub gpu: Gpu,
    pub(crate) picture: PictureSpec,
    is_for_window: bool,
    drafts_pay: bool,
    /// What each group wrote, by the name of its first image or buffer.
    bakes: Cache<Resources>,
    /// A window's bakes also serve its next launch.
    keeper: Option<Keeper>,
    groups: GroupBuilder,
}

impl Builder {
    /// A builder with nothing made yet.
    pub fn new(gpu: &Gpu, picture: PictureSpec) -> Result<Self> {
        picture.check(&gpu.device.adapter)?;
        Ok(Self {
            probe: Commands::new(&gpu.device, "probe")?,
            gpu: gpu.clone(),
            picture,
            is_for_window: false,
            drafts_pay: gpu.device.driver.shades_on_cpu,
            bakes: Cache::new(),
            keeper: None,
            groups: GroupBuilder::new(gpu),
        })
    }

    /// A builder for a window. Where the first draw compiles a pipeline, and takes twice as long
    /// with MSAA, each draw also gets a pipeline for previews.
    pub fn with_previews(gpu: &Gpu, picture: PictureSpec) -> Result<Self> {
        Ok(Self {
            is_for_window: true,
            keeper: Keeper::new(gpu),
            ..Self::new(gpu, picture)?
        })
    }

    /// Whether a build can begin without the risk of blocking. It waits up to `limit` for that.
    pub fn is_ready(&mut self, limit: Duration) -> bool {
        // An error is for the build to report.
        !self.gpu.device.driver.blocks_on_queue || self.probe.is_queue_clear(limit).unwrap_or(true)
    }

    /// Whether [`keep_next`](Self::keep_next) has anything to do.
    pub fn has_unkept(&self) -> bool {
        self.keeper.as_ref().is_some_and(Keeper::has_unwritten)
    }

    /// Writes one slow bake to the disk's cache.
    pub fn keep_next(&mut self) -> Result<()> {
        self.keeper.as_mut().map_or(Ok(()), Keeper::write_next)
    }

    /// Builds what the chosen view shows.
    pub fn build(&mut self, request: &BuildRequest) -> Result<GpuScene> {
        self.build_timed(request, &mut FrameTimer::off())
    }

    /// The same as a part of `timer`'s frame.
    pub fn build_timed(
        &mut self,
        request: &BuildRequest,
        timer: &mut FrameTimer,
    ) -> Result<GpuScene> {
        let start = Instant::now();
        let plan = self.plan(request, &[])?;
        let could_draft = !self.draftable(&plan).is_empty();
        let built = self.assemble(request, &plan, timer);
        if could_draft {
            self.drafts_pay = built.is_err() || start.elapsed() > WORTH_A_DRAFT;
        }
        built
    }

    /// Builds it with coarse images, if the scene allows that and the full build would be slow.
    pub fn draft(&mut self, request: &BuildRequest) -> Result<Option<GpuScene>> {
        let full = self.plan(request, &[])?;
        let drafts = self.draftable(&full);
        if drafts.is_empty() || !self.drafts_pay {
            return Ok(None);
        }
        let plan = self.plan(request, &drafts)?;
        let built = self.assemble(request, &plan, &mut FrameTimer::off())?;
        Ok(Some(GpuScene {
            is_draft: true,
            ..built
        }))
    }

    fn plan<'a>(
        &mut self,
        request: &'a BuildRequest<'a>,
        drafts: &'a [&'a str],
    ) -> Result<Plan<'a>> {
        // Only a user can move the camera into the ground, but a walker always stands on it.
        let has_user = self.is_for_window && request.wants_picture;
        let view = request.scene.view(request.choices);
        let view = view.filter(|(_, view)| has_user || view.camera.walks());
        let ground = view.and_then(|(_, view)| view.ground.as_ref());
        let mut plan = Plan::new(request, self.picture, drafts, ground);
        plan.spared = self.restore(&plan, request)?;
        Ok(plan)
    }

    /// Loads the bakes that an earlier launch kept, and names those that only they were made from.
    fn restore<'a>(
        &mut self,
        plan: &Plan<'a>,
        request: &BuildRequest<'a>,
    ) -> Result<HashSet<&'a str>> {
        let mut spared = HashSet::new();
        // The debugger runs bakes again, so it needs all that they read.
        let Some(keeper) = self.keeper.as_ref().filter(|_| !self.picture.is_probed) else {
            return Ok(spared);
        };
        let reads = |group: &'a Group| {
            let reads = group
                .passes
                .iter()
                .flat_map(|pass| plan.scene.reads_of(pass, request.choices));
            reads.map(|read| read.name.as_str())
        };
        let (bakes, others): (Vec<_>, Vec<_>) = plan
            .groups
            .iter()
            .partition(|(it, _)| it.cadence == Cadence::OnChange);
        let mut needed =
            HashSet::<&str>::from_iter(others.into_iter().flat_map(|&(group, _)| reads(group)));
        needed.extend(request.also);
        needed.extend(plan.ground.map(|ground| ground.image.as_str()));
        for &(group, key) in bakes.into_iter().rev() {
            if !group.writes().any(|name| needed.contains(name.as_str())) {
                spared.insert(group.name());
            } else if self.bakes.get(group.name(), key).is_none() {
                match keeper.bake(plan, group, key)? {
                    Some(made) => drop(self.bakes.get_or_make(group.name(), key, || Ok(made))?),
                    None => needed.extend(reads(group)),
                }
            }
        }
        Ok(spared)
    }

    /// The images that need baking, and have a draft.
    fn draftable<'a>(&self, plan: &Plan<'a>) -> Vec<&'a str> {
        // A simulation would remember a draft.
        if plan.groups.iter().any(|(group, _)| group.feeds_history) {
            return Vec::new();
        }
        let is_due = |(group, key): &&(&Group, Key)| {
            group.cadence == Cadence::OnChange
                && !plan.spared.contains(group.name())
                && self.bakes.get(group.name(), *key).is_none()
        };
        let has_draft = |name: &&str| {
            let image = plan.scene.images.get(*name);
            image.is_some_and(|image| image.draft.is_some())
        };
        let due = plan.groups.iter().filter(is_due);
        let names = due.flat_map(|&(group, _)| group.writes().map(String::as_str));
        names.filter(has_draft).collect()
    }

    fn assemble(
        &mut self,
        request: &BuildRequest,
        plan: &Plan,
        timer: &mut FrameTimer,
    ) -> Result<GpuScene> {
        let scene = request.scene;
        self.bakes.retain(|name| scene.resolve(name).is_some());
        self.groups.forget_all_but(scene);
        let mut context = BuildContext {
            request,
            plan,
            is_for_window: self.is_for_window,
            baked: Resources::new(),
            costs: Vec::new(),
        };
        let (mut groups, mut bakes) = (Vec::new(), Vec::new());
        for &(group, key) in &plan.groups {
            match group.cadence {
                Cadence::OnChange if plan.spared.contains(group.name()) => {}
                Cadence::OnChange => self.bake(group, key, &mut context, timer)?,
                _ => groups.push(self.group(group, &mut context)?),
            }
            let has_shaders = !matches!(group.passes[0].work, Work::Upload);
            if self.picture.is_probed && has_shaders && group.cadence == Cadence::OnChange {
                bakes.push(self.group(group, &mut context)?);
            }
        }

        // What follows the picture counts once its size is known, at the first frame.
        check_budget(&groups, [1, 1])?;

        let groups: Arc<[GpuGroup]> = groups.into();
        let passes = || groups.iter().flat_map(|group| &group.passes);
        let shaders = || passes().flat_map(|pass| pass.shaders());
        let draws = || passes().flat_map(|pass| pass.draws());
        let follows_clock = |is_bake: bool| {
            let mut groups = plan.groups.iter().map(|(group, _)| group);
            groups.any(|it| it.follows_clock && (it.cadence == Cadence::OnChange) == is_bake)
        };
        let is_new = |draw: &GpuDraw| {
            let mut costs = context.costs.iter();
            costs.any(|cost| cost.kind == CostKind::Pipeline && cost.name == draw.draw.name)
        };
        let view = scene.view(request.choices);
        Ok(GpuScene {
            scene: scene.clone(),
            choices: request.choices.clone(),
            view: view.map(|(name, _)| name.clone()),
            camera: view.map_or_else(Camera::default, |(_, view)| view.camera),
            ground: self.groups.meshes.height_map(plan, &context.baked)?,
            follows_clock: follows_clock(false),
            meshes_follow_clock: follows_clock(true),
            reads_mouse: shaders().any(|shader| reads_mouse(shader)),
            inputs: plan.inputs(),
            has_preview: draws().any(|draw| draw.pipelines.preview.is_some()),
            has_new_pipelines: draws().any(is_new),
            is_draft: false,
            samples: passes().map(|pass| pass.samples()).max().unwrap_or(1),
            picture_format: self.picture.format,
            groups: groups.clone(),
            bakes,
            baked: context.baked,
            costs: context.costs,
            device: self.gpu.device.clone(),
            key: hash_of(Vec::from_iter(plan.groups.iter().map(|(_, key)| key))),
        })
    }

    fn bake<'a>(
        &mut self,
        group: &'a Group,
        key: Key,
        context: &mut BuildContext<'a>,
        timer: &mut FrameTimer,
    ) -> Result<()> {
        let name = group.name();
        let made = match self.bakes.get(name, key) {
            Some(made) => made,
            None => {
                let (start, first) = (Instant::now(), &group.passes[0]);
                let is_upload = matches!(first.work, Work::Upload);
                let runnable = (!is_upload).then(|| self.group(group, context));
                let runnable = runnable.transpose()?;
                let BuildContext { plan, request, .. } = *context;
                let make = || match &runnable {
                    Some(group) => {
                        bakes::run(&self.gpu, plan, request, group, &context.baked, timer)
                    }
                    None => bakes::upload(&self.gpu, plan, first, &request.moment),
                };
                let is_image = plan.scene.images.contains_key(name);
                let kind = if is_image { "image" } else { "buffer" };
                let made = Cost::of(&mut context.costs, CostKind::Bake, name, make)
                    .with_context(|| format!("cannot bake the {kind} `{name}`"))?;
                // What follows the clock is not needed twice. A draft's offer gives way to the next.
                if let Some(keeper) = self.keeper.as_mut().filter(|_| !group.follows_clock) {
                    keeper.offer_bake(name, key, &made, start.elapsed());
                }
                made
            }
        };
        context
            .baked
            .extend(self.bakes.get_or_make(name, key, || Ok(made))?);
        Ok(())
    }

    fn group<'a>(&mut self, group: &'a Group, context: &mut BuildContext<'a>) -> Result<GpuGroup> {
        self.groups.build(group, context, self.keeper.as_mut())
    }
}
