//! Where the camera starts, and when it starts again.

use super::EditorState;
use crate::app::navigation::{self, Move};
use crate::render::GpuScene;
use crate::scene::{Camera, CameraChoices, Form, HeightMap, Orbit, StockShape};

/// From a little above and to one side.
const THREE_QUARTER_VIEW: Orbit = Orbit {
    yaw: -30f32.to_radians(),
    pitch: 20f32.to_radians(),
};

impl EditorState {
    pub fn move_camera(&mut self, by: Move) {
        self.camera = by.apply(self.camera, self.ground(), self.clock.moment.time);
    }

    pub fn reset_view(&mut self) {
        if let Some(shown) = &self.shown {
            self.camera = self.home(&shown.built);
        }
    }

    pub fn ground(&self) -> Option<&HeightMap> {
        self.shown.as_ref()?.built.ground.as_deref()
    }

    /// Gets the camera ready for `built`, which is about to be shown.
    pub(super) fn frame(&mut self, built: &GpuScene) {
        if self.camera_origin.is_none() {
            self.opening_camera.0 = built.view.clone();
        }
        // The user's own moves survive, unless the view or the model is another one. A camera that
        // has not been moved follows its start, which a new seed may move.
        let origin = Some((built.view.clone(), built.camera));
        let starts_again = self.shown.as_ref().is_some_and(|old| {
            let [old_form, form] = [&*old.built, built].map(form_of);
            let is_new_model = matches!(form, Some(Form::Model { .. })) && form != old_form;
            is_new_model || self.camera == self.home(&old.built)
        });
        if self.camera_origin != origin || starts_again {
            self.camera = self.home(built);
            self.camera_origin = origin;
        }
        let is_complete = built.scene.source == self.opened;
        if let Some((view, kept)) = self.restored_camera.take_if(|_| is_complete)
            && view == built.view
            && kept.check().is_ok()
        {
            let turn = kept.turn.filter(|_| built.ground.is_none());
            let camera = CameraChoices { turn, ..kept }.over(self.camera);
            self.camera = self.asked_of(built).over(camera);
        }
        self.camera = navigation::lift(self.camera, built.ground.as_deref());
    }

    /// Keeps the user's moves with their unsaved choices, for the next launch.
    pub(super) fn keep_camera(&mut self) {
        if let Some(shown) = &self.shown {
            let moves = CameraChoices::between(&self.home(&shown.built), &self.camera);
            let camera = Some((shown.built.view.clone(), moves));
            self.unsaved.edit(|unsaved| unsaved.camera = camera);
        }
    }

    fn home(&self, built: &GpuScene) -> Camera {
        let asked = self.asked_of(built);
        let mut start = built.start(&asked);
        // The tilt that shows a torus's hole would lay anything with a top on its face.
        let has_top = matches!(
            form_of(built),
            Some(
                Form::Model { .. }
                    | Form::Stock {
                        shape: StockShape::Cube
                    }
            )
        );
        if has_top && asked.rotate.is_none() && start.rotation == Camera::default().rotation {
            start = THREE_QUARTER_VIEW.over(start);
        }
        navigation::lift(start, built.ground.as_deref())
    }

    /// What the command line says about the camera of this view.
    fn asked_of(&self, built: &GpuScene) -> CameraChoices {
        match &self.opening_camera {
            (view, choices) if *view == built.view => *choices,
            _ => CameraChoices::default(),
        }
    }
}

fn form_of(built: &GpuScene) -> Option<&Form> {
    built.scene.source.model.as_ref().map(|model| &model.form)
}
