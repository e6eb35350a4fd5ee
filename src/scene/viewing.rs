//! What a scene lets a user look at it with: which views, what camera, and which shapes.

use super::frame::{reads_pose, reads_projection, reads_shift};
use super::views::{OWN_VIEW, STUDIO_VIEW};
use super::{Choices, Draw, Scene, Work};

impl Scene {
    /// The views that a user can choose. The studio's may take another load.
    pub fn view_names(&self) -> impl Iterator<Item = &str> {
        let lacks_studio = self.offers_studio && !self.views.contains_key(STUDIO_VIEW);
        let own = (lacks_studio && self.views.is_empty()).then_some(OWN_VIEW);
        let named = self.views.keys().map(String::as_str);
        named.chain(own).chain(lacks_studio.then_some(STUDIO_VIEW))
    }

    /// Whether it matters where the camera is. To most full-screen shaders it does not.
    pub fn follows_camera(&self) -> bool {
        self.shaders().any(|shader| reads_pose(shader))
    }

    /// Whether its picture can be moved aside by [`Camera::shift`](super::Camera::shift). It cannot if a screen makes its
    /// rays with no regard to that, as a sky would then part from the meshes.
    pub fn can_shift(&self) -> bool {
        let makes_centred_rays = |draw: &Draw| {
            let vertex = &draw.shaders[0];
            self.is_screen(draw)
                && reads_projection(vertex)
                && !reads_pose(vertex)
                && !reads_shift(vertex)
        };
        self.follows_camera() && !self.draws.iter().any(makes_centred_rays)
    }

    /// Whether the chosen view has a mesh that another can stand in for.
    pub fn takes_any_shape(&self, choices: &Choices) -> bool {
        let view = self.view(choices);
        let is_shown = |draw: &&Draw| view.is_none_or(|(name, _)| draw.is_in(name));
        let mut draws = self.draws.iter().filter(is_shown);
        draws.any(|draw| draw.instances.is_none() && !self.is_screen(draw))
    }

    /// Whether the ground of the view in `old` may be another with the values of `new`.
    pub fn moves_ground(&self, old: &Choices, new: &Choices) -> bool {
        let view = self.view(old).filter(|_| old != new);
        let Some(ground) = view.and_then(|(_, view)| view.ground.as_ref()) else {
            return false;
        };
        let groups = self.groups_behind(old, false, [ground.image.as_str()]);
        let passes = groups.iter().flat_map(|group| &group.passes);
        let mut shaders = passes.flat_map(|pass| {
            let drawn = self.draws_of(pass, old).flat_map(|draw| &draw.shaders);
            drawn.chain(match &pass.work {
                Work::Dispatch(dispatch) => Some(&dispatch.shader),
                Work::Upload | Work::Draws(_) => None,
            })
        });
        let [old, new] = [old, new].map(|choices| self.values(choices));
        let values = self.parameters.iter().zip(old.iter().zip(new.iter()));
        let changed = Vec::from_iter(values.filter(|(_, (old, new))| old != new));
        shaders.any(|shader| {
            let mut used = shader.interface.parameters().filter(|member| member.used);
            used.any(|member| changed.iter().any(|(it, _)| it.name == member.name))
        })
    }

    fn is_screen(&self, draw: &Draw) -> bool {
        let mut meshes = draw.meshes.iter().map(|(name, _)| &self.meshes[name]);
        meshes.all(|mesh| mesh.is_screen())
    }
}
