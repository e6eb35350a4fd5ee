//! The window's second launch, from the bakes that the first one kept.

use std::fs;
use std::path::PathBuf;

use crate::support::*;

/// A ball, contoured from a field that is slow to bake and is made from another such image.
const SCENE: &str = "\
image.radius = { size = [8, 8], compute = \"radius.comp\", iterations = 2000 }
image.field = { size = 12, compute = \"field.comp\", iterations = 2000 }
mesh.ball.contour = { image = \"field\" }
draw = [{ mesh = \"ball\", fragment = \"ball.frag\" }]
";
const RADIUS: &str = "layout(local_size_x = 8, local_size_y = 8) in;\nlayout(r32f) uniform writeonly image2D radius;\nuniform float size = 4.0;\n\
    void main() { imageStore(radius, ivec2(gl_GlobalInvocationID), vec4(size)); }";
const FIELD: &str = "layout(local_size_x = 4, local_size_y = 4) in;\nlayout(r32f) uniform writeonly image3D field;\nuniform sampler2D radius;\n\
    void main() { imageStore(field, ivec3(gl_GlobalInvocationID), vec4(length(vec3(gl_GlobalInvocationID) - 5.5) - texture(radius, vec2(0)).r)); }";

fn ball() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s/scene.toml", SCENE);
    sandbox.write("s/radius.comp", RADIUS);
    sandbox.write("s/field.comp", FIELD);
    let shade = "vec3(0, -40.0 * texture(field, vec3(0.5)).r, 0)";
    sandbox.write("s/ball.frag", paint("uniform sampler3D field;", shade));
    fs::create_dir_all(folder(&sandbox)).unwrap();
    sandbox
}

fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.state.path().join("cache/vkmarble/bakes")
}

fn entries(sandbox: &Sandbox) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(sandbox));
    let mut paths = Vec::from_iter(entries.unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

/// Opens a window until it shows what `render` does, and says whether it wrote any entry.
fn launch_bakes(sandbox: &Sandbox, options: &str) -> bool {
    let identities = || {
        Vec::from_iter(
            entries(sandbox)
                .iter()
                .map(|it| file_id::get_file_id(it).unwrap()),
        )
    };
    let (before, arguments) = (identities(), format!("s --size 160x120 {options}"));
    let window = Window::open(sandbox, &format!("{arguments} --no-overlay"));
    window.shows(&sandbox.render(&arguments));
    window.quit();
    identities() != before
}

#[test]
fn a_second_launch_loads_what_the_first_baked_and_never_what_is_stale_or_damaged() {
    let sandbox = ball();
    assert!(launch_bakes(&sandbox, ""));
    assert_eq!(
        entries(&sandbox).len(),
        4,
        "two images, and a mesh's two lists"
    );
    assert!(!launch_bakes(&sandbox, ""));

    for (index, path) in entries(&sandbox).iter().enumerate() {
        let mut bytes = fs::read(path).unwrap();
        match index % 2 {
            0 => bytes[4..].fill(0x40),
            _ => bytes.truncate(bytes.len() / 2),
        }
        fs::write(path, bytes).unwrap();
    }
    assert!(launch_bakes(&sandbox, ""));
    assert!(launch_bakes(&sandbox, "--set size=2.5"));
    assert_eq!(entries(&sandbox).len(), 8);
}

#[test]
fn a_bake_that_was_made_for_a_draft_and_serves_the_full_picture_is_kept_too() {
    let sandbox = ball();
    sandbox.edit("s/scene.toml", "size = 12,", "size = 12, draft = 2,");
    sandbox.edit("s/radius.comp", "4.0", "3.0");
    assert!(launch_bakes(&sandbox, ""));
    assert_eq!(entries(&sandbox).len(), 4);
    assert!(!launch_bakes(&sandbox, ""));
}

#[test]
fn the_cache_drops_its_oldest_entries_past_its_limit() {
    let sandbox = ball();
    let folder = folder(&sandbox);
    for (name, seconds) in [("older", 1), ("old", 2)] {
        let sparse = fs::File::create(folder.join(name)).unwrap();
        sparse.set_len(600 << 20).unwrap();
        sparse
            .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds))
            .unwrap();
    }
    assert!(launch_bakes(&sandbox, ""));
    assert!(folder.join("old").exists() && !folder.join("older").exists());
}
