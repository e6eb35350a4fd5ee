//! A raw-Vulkan studio for procedural materials and worlds.
//!
//! [`noise`] bakes Perlin volumes, and [`scene`] loads and checks a scene; neither needs a GPU.
//! [`render`] draws a scene with the objects of [`gpu`], [`live`] rebuilds it on every save, and
//! [`cli`] is the program. Imports run one way: `cli → app → live → render → gpu`, and
//! `render → scene → vkmarble_glsl`.

/// `eprintln!`, except that a closed pipe is no reason to panic.
macro_rules! say {
    ($($message:tt)*) => {{
        let _ = std::io::Write::write_all(&mut std::io::stderr(), (format!($($message)*) + "\n").as_bytes());
    }};
}

mod app;
pub mod cli;
pub mod export;
pub mod gpu;
pub mod live;
pub mod mesh;
pub mod noise;
mod output;
pub mod profile;
pub mod render;
pub mod scene;
pub mod texels;
