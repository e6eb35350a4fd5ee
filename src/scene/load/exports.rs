//! A draw's shaders, wrapped to take it out of the tool. They are compiled only for an export.

use std::path::Path;
use std::sync::Arc;

use vkmarble_glsl::{Member, Shader, Stage};

use super::loader::Loader;
use super::wiring;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::files::SceneFiles;
use crate::scene::{Draw, Scene, frame};

/// Among the built-in files.
const FOLDER: &str = "export";

/// What a material is baked onto.
#[derive(Clone, Copy)]
pub enum Unfolding {
    Mesh,
    Tile,
}

impl Loader {
    /// Shaders that store where each vertex goes.
    pub fn capturing(&mut self, scene: &Scene, draw: &Draw) -> Loaded<[Arc<Shader>; 2]> {
        self.wrapped(scene, draw, ["capture.vert", "capture.frag"], None)
    }

    /// Shaders that store each texel of the draw's maps.
    pub fn baking(
        &mut self,
        scene: &Scene,
        draw: &Draw,
        unfolding: Unfolding,
    ) -> Loaded<[Arc<Shader>; 2]> {
        let vertex = match unfolding {
            Unfolding::Mesh => "bake.vert",
            Unfolding::Tile => "tile.vert",
        };
        self.wrapped(scene, draw, [vertex, "bake.glsl"], Some(&draw.shaders[1]))
    }

    fn wrapped(
        &mut self,
        scene: &Scene,
        draw: &Draw,
        wrappers: [&str; 2],
        fragment: Option<&Shader>,
    ) -> Loaded<[Arc<Shader>; 2]> {
        let root = &self.builtin_root;
        let files = SceneFiles::new(scene.source.own_folder(), root, &|_| {});
        let compiler = &mut self.caches.compiler;
        compiler.define(&scene.source.defines);
        let mut compile = |own: Option<&Path>, wrapper: &str, stage| {
            let wrapper = root.join(FOLDER).join(wrapper);
            match own {
                Some(own) => compiler.compile_wrapped(own, Some(&wrapper), stage, &files),
                None => compiler.compile(&wrapper, stage, &files),
            }
        };
        let vertex = compile(draw.moved_by.as_deref(), wrappers[0], Stage::Vertex)?;
        let fragment = compile(fragment.map(|it| &*it.path), wrappers[1], Stage::Fragment)?;
        let fragment = vkmarble_glsl::match_by_name(&vertex, fragment);
        vkmarble_glsl::check_vertex_inputs(&vertex, draw.instances.is_some())?;
        vkmarble_glsl::link(&vertex, &fragment)?;
        if let Some(store) = fragment.interface.storage_images.first() {
            return refuse(
                &store.place,
                "a shader that stores into an image cannot be baked",
            );
        }
        for shader in [&vertex, &fragment] {
            check_fits(scene, shader)?;
        }
        Ok([vertex, fragment])
    }
}

/// A window's scene may be older than its files.
fn check_fits(scene: &Scene, shader: &Shader) -> Loaded<()> {
    wiring::reads_of(scene, shader, None)?;
    frame::check(shader)?;
    let is_known = |member: &&Member| {
        (scene.parameters.iter()).any(|it| (&it.name, it.ty) == (&member.name, member.ty))
    };
    match shader
        .interface
        .parameters()
        .find(|member| !is_known(member))
    {
        Some(member) => refuse(
            &member.place,
            "this is newer than the picture: export again once it shows",
        ),
        None => Ok(()),
    }
}
