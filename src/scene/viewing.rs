//! What a scene lets a user look at it with: which views, what camera, and which shapes.

use super::frame::{reads_pose, reads_projection, reads_shift};
use super::views::{OWN_VIEW, STUDIO_VIEW};
use super::{Choices, Draw, Scene};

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

    fn is_screen(&self, draw: &Draw) -> bool {
        let mut meshes = draw.meshes.iter().map(|(name, _)| &self.meshes[name]);
        meshes.all(|mesh| mesh.is_screen())
    }
}
