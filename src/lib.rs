//! A raw-Vulkan studio for procedural materials and worlds.
//!
//! [`noise`] bakes Perlin volumes, [`mesh`] imports and makes meshes, and [`scene`] loads and checks
//! a scene; none needs a GPU. [`render`] draws a scene, [`export`] writes files, and [`cli`] is the
//! program. Each of the others starts with an example.
//!
//! The Vulkan is in the private module `gpu`, and live editing in `live` and `app`.

/// `eprintln!`, except that a closed pipe is no reason to panic.
macro_rules! say {
    ($($message:tt)*) => {{
        let _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($message)*) + "\n").as_bytes());
    }};
}

mod app;
pub mod cli;
mod debug;
pub mod export;
mod ffmpeg;
mod folders;
mod gpu;
mod live;
mod output;
mod plural;
mod png_mark;
pub mod profile;
pub mod render;
pub mod scene;
pub mod texels;

pub use vkmarble_mesh as mesh;
pub use vkmarble_noise as noise;
