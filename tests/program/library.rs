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

/// The share of `results` with any part above `limit`.
fn share_above(results: &[Vec4], limit: f32) -> f32 {
    let above = results.iter().filter(|it| it.max_element() > limit);
    above.count() as f32 / results.len() as f32
}

#[test]
fn a_voronoi_cell_has_the_nearest_site_and_ends_at_its_edge() {
    for (swizzle, direction) in [
        ("xyz", "unit_direction3(bits())"),
        ("xy", "vec3(normalize(point(1.0).xy), 0.0)"),
    ] {
        let errors = run(
            "voronoi",
            &format!(
                "vec3 p = vec3(0.0), along = {direction};
                 p.{swizzle} = point(40.0).{swizzle};
                 Voronoi cell = voronoi(p.{swizzle}), at_site = voronoi(cell.site.{swizzle});
                 Voronoi other = voronoi((p + along).{swizzle});
                 Voronoi inside = voronoi((p + max(cell.edge - 1e-4, 0.0) * along).{swizzle});
                 return vec4(abs(distance(p, cell.site) - cell.distance) + at_site.distance,
                     at_site.id != cell.id, cell.distance - distance(p, other.site), inside.id != cell.id);"
            ),
        );
        // A search of the units next to the point's misses a site or a wall only very seldom.
        assert!(highest(&errors).x < 1e-4 && highest(&errors).y == 0.0);
        assert!(share_above(&errors, 1e-4) < 2e-4, "{swizzle}");
    }

    let errors = run(
        "voronoi",
        "vec3 p = point(40.0).xyz, room = 0.5 - abs(fract(p) - 0.5);
         Voronoi first = voronoi(p), second = voronoi(p + 0.01);
         return vec4(voronoi(p, 0.0).edge - min(room.x, min(room.y, room.z)),
             voronoi(p.xy, 0.0).edge - min(room.x, room.y),
             first.id == second.id ? 0.0 : max(first.edge - 0.0174, 0.0), 0.0);",
    );
    assert_all_near(&errors, [0.0; 4], 1e-4);
}

#[test]
fn periodic_noise_repeats_and_is_otherwise_perlins() {
    let errors = run_after(
        "#include <vkmarble/periodic.glsl>\n#include <vkmarble/perlin.glsl>",
        "ivec3 period = 1 + ivec3(7.0 * random4());
         vec3 p = point(8.0).xyz, later = p + round(point(3.0).xyz) * vec3(period);
         vec3 seam = vec3(0.0, p.yz), nudge = vec3(2e-5, 0.0, 0.0);
         return vec4(periodic_noise(p, period) - periodic_noise(later, period),
             periodic_fbm(p, period, 4) - periodic_fbm(later, period, 4),
             periodic_noise(seam - nudge, period) - periodic_noise(seam + nudge, period),
             periodic_noise(abs(p), ivec3(10)) - perlin(abs(p)));",
    );
    assert_all_near(&errors, [0.0; 4], 2e-4);
}

#[test]
fn curl_noise_has_no_sources_and_a_speed_of_about_one() {
    let results = run(
        "curl",
        "vec3 p = point(8.0).xyz;
         float phase = random();
         vec2 spread = vec2(0.0);
         for (int axis = 0; axis < 3; ++axis) {
             vec3 nudge = 0.002 * mat3(1.0)[axis];
             spread.x += dot(curl(p + nudge, phase) - curl(p - nudge, phase), nudge);
             spread.y += dot(curl(p.xy + nudge.xy, phase) - curl(p.xy - nudge.xy, phase), nudge.xy);
         }
         return vec4(abs(spread) / 8e-6, length(curl(p, phase)), length(curl(p.xy, phase)));",
    );
    let mean = mean(&results);
    assert!(mean.x < 0.01 && mean.y < 0.01, "{mean}");
    assert!(
        (0.7..1.4).contains(&mean.z) && (0.7..1.4).contains(&mean.w),
        "{mean}"
    );
}

#[test]
fn warping_has_four_unrelated_noises_and_moves_as_far_as_asked() {
    let moments = |body: &str| {
        let body = format!("vec3 p = point(200.0).xyz; vec4 n = noise_vec4(p); return {body};");
        mean(&run("warp", &body))
    };
    assert_near(moments("n * n").powf(0.5), [0.4; 4], 0.03);
    assert_near(moments("n * n.yzwx + n"), [0.0; 4], 0.02);
    let moved = "vec4(distance(warp(p, 0.1, 4, 0.0), p), warp(p, 0.1, 4, 1.0) - p)";
    assert_near(moments(moved), [0.1, 0.0, 0.0, 0.0], 0.015);
}

#[test]
fn filtered_patterns_are_the_means_of_sharp_ones() {
    let errors = run(
        "filter",
        "float x = point(2.0).x, width = random(), footprint = 3.0 * random() * random();
         vec3 sum = vec3(0.0);
         for (float part = 0.5 / 400.0; part < 1.0; part += 1.0 / 400.0) {
             float at = x + (part - 0.5) * footprint;
             sum += vec3(at > 0.3, abs(at) < 0.5 * width, abs(at - round(at)) < 0.5 * width) / 400.0;
         }
         if (footprint < 1e-3) return vec4(0.0);
         return vec4(sum - vec3(filtered_step(0.3, x, footprint), filtered_line(x, width, footprint),
             filtered_stripes(x, width, footprint)), filtered_line(0.0, width + 0.01, 0.0) - 1.0);",
    );
    assert_all_near(&errors, [0.0; 4], 0.01);

    let errors = run(
        "filter",
        "vec3 p = point(4.0).xyz;
         return vec4(filtered_fbm(p, 5, 0.0) - fbm(p, 5), filtered_fbm(p, 5, 1.0),
             filtered_fbm(p, 3, 3.0, 1.0, 0.0) - fbm(p, 3, 3.0, 1.0),
             filtered_fbm(p, 2, 4.0, 0.5, 0.2) - simplex(p) / 1.5);",
    );
    assert_all_near(&errors, [0.0; 4], 1e-4);
}

#[test]
fn ramps_pass_through_their_colours_and_hold_the_ends() {
    let errors = run(
        "ramp",
        "float x = 3.0 * random() - 1.0, held = clamp(x, 0.0, 1.0);
         vec3 a = vec3(0.0), b = vec3(1.0);
         vec4 zigzag = 1.0 - abs(1.0 - mod(held * vec4(1.0, 2.0, 3.0, 4.0), 2.0));
         return zigzag - vec4(color_ramp(x, a, b).r, color_ramp(x, a, b, a).g,
             color_ramp(x, a, b, a, b).b, color_ramp(x, a, b, a, b, a).r);",
    );
    assert_all_near(&errors, [0.0; 4], 1e-5);
}

#[test]
fn triplanar_sampling_shows_an_image_upright_on_every_side() {
    // Six faces side by side, each seen from outside, and then a blend of three.
    let sandbox = Sandbox::painting(&paint(
        "#include <vkmarble/triplanar.glsl>
         uniform sampler2D card;
         const vec3 NORMALS[7] = vec3[](vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1),
             vec3(0, 1, 0), vec3(0, -1, 0), vec3(1, 2, 3));
         vec4 face(vec2 place) {
             vec3 normal = NORMALS[int(place.x)];
             vec3 up = abs(normal.y) == 1.0 ? vec3(0, 0, -normal.y) : vec3(0, 1, 0);
             return triplanar(card, place.x * cross(up, normal) - place.y * up, normal, 4.0);
         }",
        "255.0 * face(gl_FragCoord.xy / 2.0).rgb",
    ));
    let texel = |x: u32, y: u32| [200 * x as u8, 200 * y as u8, 90];
    let card = image::RgbImage::from_fn(2, 2, |x, y| texel(x, y).into());
    card.save(sandbox.path("s/card.png")).unwrap();
    let card = "[image.card]\nfile = \"card.png\"\nlinear = true\nfilter = \"nearest\"\n";
    sandbox.write("s/scene.toml", [SCREEN_SCENE, card].concat());
    let picture = sandbox.render("s --size 14x2");
    for index in 0..24 {
        let [x, y] = [index / 2, index % 2];
        picture.assert_at([x, y], texel(x % 2, y));
    }
    assert_eq!(picture.at(12, 0)[2], 90);
}

#[test]
fn the_neutral_curve_keeps_base_colours_and_hues() {
    let errors = run(
        "neutral",
        "vec3 base = mix(vec3(0.04), vec3(0.76), random4().rgb);
         vec3 bright = 20.0 * random() * random4().rgb, shown = pbr_neutral(bright);
         float grey = 4.0 * random();
         return vec4(distance(pbr_neutral(base + 0.04), base),
             dot(shown, cross(normalize(bright + 1e-6), vec3(1.0))),
             distance(shown, clamp(shown, 0.0, 1.0)) + distance(pbr_neutral(vec3(1.04)), vec3(0.88)),
             pbr_neutral(vec3(grey + 0.01)).r <= pbr_neutral(vec3(grey)).r);",
    );
    assert_all_near(&errors, [0.0; 4], 1e-5);
}
