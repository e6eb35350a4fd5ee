//! The shader library: its real GLSL, run by compute bakes.

use glam::{Quat, Vec3, Vec4};

use crate::support::*;

const SCENE: &str = "[image.result]\nsize = [256, 256]\ncompute = \"result.comp\"\n";

/// Gives each invocation its own stream of random numbers.
const PRELUDE: &str = "
#include <vkmarble/hash.glsl>
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba32f) uniform writeonly image2D result;

int draws = 0;
uint bits() { return hash(ivec3(gl_GlobalInvocationID.xy, draws++)); }
float random() { return unit_float(bits()); }
vec4 random4() { return vec4(random(), random(), random(), random()); }
vec4 point(float reach) { return (2.0 * random4() - 1.0) * reach; }
";

/// What `body`, the body of a function, returns in each of 65,536 invocations.
fn run_after(header: &str, body: &str) -> Vec<Vec4> {
    let sandbox = Sandbox::painting(&flat([0; 3]));
    sandbox.write("s/scene.toml", [SCREEN_SCENE, SCENE].concat());
    sandbox.write(
        "s/result.comp",
        format!(
            "{header}\n{PRELUDE}\nvec4 test() {{ {body} }}\n\
             void main() {{ imageStore(result, ivec2(gl_GlobalInvocationID.xy), test()); }}\n"
        ),
    );
    sandbox.validate("export s result -o result.exr");
    let image = image::open(sandbox.path("result.exr")).unwrap();
    let texels = image.into_rgba32f();
    let results: Vec<Vec4> = texels.pixels().map(|texel| texel.0.into()).collect();
    assert!(results.iter().all(|result| result.is_finite()));
    results
}

/// Includes only `file`, which shows that it stands alone.
fn run(file: &str, body: &str) -> Vec<Vec4> {
    run_after(&format!("#include <vkmarble/{file}.glsl>"), body)
}

fn lowest(results: &[Vec4]) -> Vec4 {
    results.iter().copied().fold(Vec4::MAX, Vec4::min)
}

fn highest(results: &[Vec4]) -> Vec4 {
    results.iter().copied().fold(Vec4::MIN, Vec4::max)
}

fn mean(results: &[Vec4]) -> Vec4 {
    results.iter().sum::<Vec4>() / results.len() as f32
}

#[track_caller]
fn assert_near(found: Vec4, wanted: impl Into<Vec4>, tolerance: f32) {
    let wanted = wanted.into();
    assert!(
        found.abs_diff_eq(wanted, tolerance),
        "{found} is not {wanted}"
    );
}

#[track_caller]
fn assert_all_near(results: &[Vec4], wanted: [f32; 4], tolerance: f32) {
    assert_near(lowest(results), wanted, tolerance);
    assert_near(highest(results), wanted, tolerance);
}

#[test]
fn one_changed_bit_changes_half_of_a_hash() {
    let flips = run(
        "hash",
        "uint a = bits(), bit = 1u << (bits() % 32u);
         ivec4 p = ivec4(point(100.0));
         return vec4(bitCount(uvec4(hash(a) ^ hash(a ^ bit), hash(p.xy) ^ hash(p.xy + ivec2(1, 0)),
             hash(p.xyz) ^ hash(p.xyz + ivec3(0, 0, 1)), hash(p) ^ hash(p + ivec4(0, 0, 0, 1)))));",
    );
    assert_near(mean(&flips), [16.0; 4], 0.1);
    assert!(lowest(&flips).min_element() > 0.0);
}

#[test]
fn random_numbers_fill_their_range_and_directions_have_length_one() {
    let numbers = run("hash", "return vec4(unit_vec3(bits()), random());");
    assert_near(mean(&numbers), [0.5; 4], 0.005);
    assert_near(lowest(&numbers), [0.0; 4], 0.001);
    assert_near(highest(&numbers), [1.0; 4], 0.001);

    let extremes = run(
        "hash",
        "uint a = gl_GlobalInvocationID.x == 0 ? 0u : bits();
         return vec4(length(unit_direction3(a)), length(unit_direction4(a)),
             unit_float(~0u) < 1.0, unit_vec3(~0u).x < 1.0);",
    );
    assert_all_near(&extremes, [1.0; 4], 1e-4);
}

#[test]
fn noises_use_most_of_their_range_and_have_no_bias() {
    let values = run_after(
        "#include <vkmarble/perlin.glsl>\n#include <vkmarble/fractal.glsl>",
        "vec4 p = point(200.0);
         return vec4(simplex(p.xyz), simplex(p), perlin(p.xyz), fbm(p.xyz, 4));",
    );
    assert_near(mean(&values), [0.0; 4], 0.01);
    for reach in [highest(&values), -lowest(&values)] {
        assert!(reach.max_element() <= 1.0, "{reach}");
        let least = Vec4::new(0.95, 0.95, 0.65, 0.65);
        assert!(reach.cmpgt(least).all(), "{reach}");
    }
}

/// The change across borders of simplices, over a distance of 0.00004. In skewed space, a border
/// is where a coordinate is whole or where two have the same fraction.
const SIMPLEX_STEPS: &str = "
    vec4 s = point(4.0), nudge = 2e-5 * unit_direction4(bits());
    s.x = random() < 0.5 ? round(s.x) : s.y + 1.0;
    if (random() < 0.1) s = s.yyyy;
    for (uint turns = bits() % 4u; turns > 0u; --turns) s = s.yzwx;
    if (random() < 0.5) s = s.xzyw;
    vec3 p3 = s.xyz - (s.x + s.y + s.z) / 6.0;
    vec4 p4 = s - (s.x + s.y + s.z + s.w) * (5.0 - sqrt(5.0)) / 20.0;
    return abs(vec2(simplex(p3 + nudge.xyz) - simplex(p3 - nudge.xyz),
                    simplex(p4 + nudge) - simplex(p4 - nudge))).xyxy;";

#[test]
fn simplex_noise_has_no_steps_at_cell_borders() {
    let steps = highest(&run("simplex", SIMPLEX_STEPS));
    assert!(steps.max_element() < 4e-4, "{steps}");

    // The same probe finds the steps of the wider kernel.
    let wider = include_str!("../../shaders/lib/simplex.glsl").replace("= 0.5;", "= 0.6;");
    let steps = highest(&run_after(&wider, SIMPLEX_STEPS));
    assert!(steps.min_element() > 4e-3, "{steps}");
}

#[test]
fn the_gradient_of_simplex_noise_is_its_slope() {
    let errors = run(
        "simplex",
        "vec3 p = point(4.0).xyz, along = unit_direction3(bits());
         float slope = (simplex(p + 0.002 * along) - simplex(p - 0.002 * along)) / 0.004;
         return vec4(dot(simplex_with_gradient(p).xyz, along) - slope);",
    );
    assert_all_near(&errors, [0.0; 4], 0.01);
}

#[test]
fn perlin_noise_is_zero_on_its_lattice_and_has_no_steps() {
    let results = run(
        "perlin",
        "vec3 p = point(4.0).xyz, whole = round(p);
         vec4 changes = vec4(perlin(whole));
         for (int axis = 0; axis < 3; ++axis) {
             vec3 across = mat3(1.0)[axis], on_face = mix(p, whole, across);
             changes[axis] = perlin(on_face + 2e-5 * across) - perlin(on_face - 2e-5 * across);
         }
         return changes;",
    );
    assert_all_near(&results, [0.0; 4], 1e-4);
}

#[test]
fn fractals_are_sums_of_their_octaves() {
    let errors = run(
        "fractal",
        "vec3 p = point(4.0).xyz;
         float first = simplex(p), second = simplex(next_octave(p, 3.0));
         float crest = (1.0 - abs(first)) * (1.0 - abs(first));
         float finer = (1.0 - abs(second)) * (1.0 - abs(second)) * min(1.5 * crest, 1.0);
         return vec4(fbm(p, 2, 3.0, 0.25) - (first + 0.25 * second) / 1.25,
             ridged(p, 2, 3.0, 0.25, 1.5) - (crest + 0.25 * finer) / 1.25, fbm(p, 0), ridged(p, 0));",
    );
    assert_all_near(&errors, [0.0; 4], 1e-4);

    let heights = run("fractal", "return vec4(ridged(point(200.0).xyz, 6));");
    assert!((0.0..0.02).contains(&lowest(&heights).x));
    assert!((0.9..=1.0).contains(&highest(&heights).x));
}

#[test]
fn quaternions_turn_as_glam_does() {
    let turned = run(
        "quaternion",
        "vec2 angles = 0.05 * vec2(gl_GlobalInvocationID.xy);
         vec4 first = quat_from_axis_angle(vec3(0.6, 0.0, 0.8), angles.x);
         vec4 second = quat_from_axis_angle(vec3(0.0, 1.0, 0.0), angles.y);
         return vec4(quat_rotate(quat_multiply(second, first), vec3(1.0, 2.0, 3.0)), 0.0);",
    );
    for (index, found) in turned.into_iter().enumerate() {
        let [x, y] = [index % 256, index / 256].map(|step| 0.05 * step as f32);
        let turn = Quat::from_rotation_y(y) * Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), x);
        assert_near(found, (turn * Vec3::new(1.0, 2.0, 3.0), 0.0), 0.01);
    }
}

#[test]
fn quaternions_keep_their_identities() {
    let errors = run(
        "quaternion",
        "vec4 q = unit_direction4(bits());
         vec3 a = unit_direction3(bits()), b = unit_direction3(bits());
         float angle = random() < 0.1 ? 0.0 : 3.0 * random(), part = random();
         vec4 far = quat_multiply(quat_from_axis_angle(a, angle), q) * (random() < 0.5 ? -1.0 : 1.0);
         return vec4(distance(quat_multiply(q, quat_inverse(q)), QUAT_IDENTITY),
             distance(quat_rotate(quat_between(a, b), a), b),
             distance(quat_rotate(quat_between(a, -a), a), -a),
             distance(quat_slerp(q, far, part), quat_multiply(quat_from_axis_angle(a, part * angle), q)));",
    );
    assert_all_near(&errors, [0.0; 4], 0.002);
}

#[test]
fn colours_keep_their_identities() {
    let errors = run(
        "color",
        "vec3 c = random4().xyz;
         return vec4(distance(linear_to_srgb(srgb_to_linear(c)), c),
             distance(hex_color(0xff8000), vec3(1.0, 0.21586, 0.0)),
             luminance(c.xxx) - c.x,
             distance(hsv_to_srgb(vec3(c.x, 0.0, c.z)), c.zzz)
                 + distance(hsv_to_srgb(vec3(1.0 / 12.0, 1.0, 1.0)), vec3(1.0, 0.5, 0.0))
                 + distance(hsv_to_srgb(vec3(-1.0 / 3.0, 0.5, 0.8)), vec3(0.4, 0.4, 0.8)));",
    );
    assert_all_near(&errors, [0.0; 4], 1e-4);

    let tones = run(
        "color",
        "float light = 5.0 * random();
         vec3 mapped = tone_map(vec3(light, light + 0.01, 1000.0));
         return vec4(mapped.y > mapped.x, mapped.y < 1.0, mapped.z, tone_map(vec3(-light)).x);",
    );
    assert_all_near(&tones, [1.0, 1.0, 1.0, 0.0], 1e-6);
}
