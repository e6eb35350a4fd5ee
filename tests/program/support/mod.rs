//! Running the real program, in a folder and on a display of its own.

mod desktop;
mod dropping;
mod glb;
mod picture;
mod process;
mod sandbox;
mod stand_in;

pub use desktop::{Desktop, Window};
pub use glb::{Corner, Glb, sample};
pub use picture::Picture;
pub use process::{Outcome, Running, until};
pub use sandbox::Sandbox;
pub use stand_in::{AS_GPU, follow_as_gpu, troubled};

/// The user that tests become, when they run as root and need not to be.
pub const NOBODY: u32 = 65534;

pub const RED: [u8; 3] = [200, 0, 0];
pub const GREEN: [u8; 3] = [0, 200, 0];
pub const BLUE: [u8; 3] = [0, 0, 200];

/// An OBJ file.
pub const TRIANGLE: &str = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n";

/// A scene that fills the picture with `paint.frag`.
pub const SCREEN_SCENE: &str = "\
[mesh.canvas]
screen = {}

[[draw]]
mesh = \"canvas\"
fragment = \"paint.frag\"
";

/// A fragment shader whose picture has the sRGB colour `expression`, a `vec3` from 0 to 255.
/// `declarations` start on line 3.
pub fn paint(declarations: &str, expression: &str) -> String {
    format!(
        "#version 450\n#include <vkmarble/color.glsl>\n{declarations}\n\
         layout(location = 0) out vec4 color;\n\
         void main() {{ color = vec4(srgb_to_linear(({expression}) / 255.0), 1.0); }}\n"
    )
}

/// A fragment shader of one colour.
pub fn flat([r, g, b]: [u8; 3]) -> String {
    paint("", &format!("vec3({r}, {g}, {b})"))
}
