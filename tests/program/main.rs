//! Tests through the commands, with real Vulkan and the validation layer on.

mod bake;
mod commands;
mod editing;
mod endings;
mod geometry;
mod library;
mod marble;
mod models;
mod outputs;
mod overlay;
mod pictures;
mod planet;
mod profile;
mod scenes;
mod shaders;
mod slow_frames;
mod snow;
mod stored_scenes;
mod support;
mod terminal;
mod troubled_driver;
mod tutorial;
mod validation;
mod wayland;
mod window;
mod wobble;
