// Wraps a draw's fragment shader, and gives one texel of all its maps, packed as the host's `Texel`.
// point.glsl defines the first of these for any shader.
#ifdef VKMARBLE_MATERIAL
#define HAS_material
#endif
#include <vkmarble/color.glsl>
#include <vkmarble/point.glsl>

layout(location = 11) in vec3 shown_position;
layout(location = 15) in vec4 map_tangent;
layout(location = 0) out uvec4 texel;
layout(location = 1) out uint emission;

// Greg Ward's RGBE: three bytes that share an exponent. Black is all zeros.
uint rgbe(vec3 light) {
    float most = max(light.r, max(light.g, light.b));
    if (!(most > 1e-6)) return 0u;
    float exponent = min(ceil(log2(most)), 127.0);
    return packUnorm4x8(vec4(light * exp2(-exponent), (exponent + 128.0) / 255.0));
}

void store(Material surface, vec3 normal) {
    texel.x = packUnorm4x8(vec4(linear_to_srgb(clamp(surface.base_color, 0.0, 1.0)), surface.alpha));
    // Flat lies just between two levels, and rounding errors must not choose among them.
    texel.y = packUnorm4x8(vec4(0.5 * normal + 0.5001, 1.0));
    texel.z = packUnorm4x8(vec4(surface.occlusion, surface.roughness, surface.metallic, surface.clear_coat));
    texel.w = floatBitsToUint(isnan(surface.height) || isinf(surface.height) ? 0.0 : surface.height);
    emission = rgbe(surface.emission);
}

#ifdef HAS_material

// Two steps along a triangle, and one of their mean size that leaves it.
mat3 with_normal(mat2x3 steps) {
    vec3 normal = cross(steps[0], steps[1]);
    return mat3(steps[0], steps[1], normal * inversesqrt(max(length(normal), 1e-30)));
}

// Four samples give the texel's mean, and the slope of its height too.
void main() {
    Point centre = surface_point();
    centre.footprint *= 0.5;
    mat2x3 position_steps = mat2x3(dFdx(centre.position), dFdy(centre.position));
    // A vertex shader may turn and scale the surface, and leave the pattern's positions as they were.
    mat2x3 shown_steps = mat2x3(dFdx(shown_position), dFdy(shown_position));
    vec3 pattern_normal = with_normal(position_steps) * (inverse(with_normal(shown_steps)) * centre.normal);
    if (any(isnan(pattern_normal)) || any(isinf(pattern_normal))) pattern_normal = vec3(0.0);
    // Along the smooth surface and not the triangle, or the facets would show in the normal map.
    vec2 climb = centre.normal * shown_steps;
    position_steps -= outerProduct(pattern_normal, climb);
    shown_steps -= outerProduct(centre.normal, climb);
    mat2 uv_steps = mat2(dFdx(centre.uv), dFdy(centre.uv));

    Material mean = Material(vec3(0.0), 0.0, 0.0, 0.0, vec3(0.0), 0.0, 0.0, 0.0, 0.0);
    vec2 rise = vec2(0.0);
    for (int corner = 0; corner < 4; corner++) {
        vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        Point point = centre;
        point.position += position_steps * (0.25 * side);
        point.uv += uv_steps * (0.25 * side);
        wrapped_discard = false;
        Material here = material(point);
        mean.base_color += 0.25 * clamp(here.base_color, 0.0, 1.0);
        mean.roughness += 0.25 * here.roughness;
        mean.metallic += 0.25 * here.metallic;
        mean.height += 0.25 * here.height;
        mean.emission += 0.25 * here.emission;
        mean.occlusion += 0.25 * here.occlusion;
        mean.clear_coat += 0.25 * here.clear_coat;
        mean.alpha += wrapped_discard ? 0.0 : 0.25 * here.alpha;
        rise += side * here.height;
    }

    // MikkTSpace's readers do not normalise their axes, so this undoes just what they will do.
    vec3 up = normal_and_v.xyz;
    mat3 axes = mat3(map_tangent.xyz, sign(map_tangent.w) * cross(up, map_tangent.xyz), up);
    vec3 normal = normalize(inverse(axes) * bumped(centre.normal, shown_steps[0], shown_steps[1], rise));
    store(mean, any(isnan(normal)) ? vec3(0.0, 0.0, 1.0) : normal);
}

#else

vec4 widened(float value) { return vec4(value, 0.0, 0.0, 1.0); }
vec4 widened(vec2 value) { return vec4(value, 0.0, 1.0); }
vec4 widened(vec3 value) { return vec4(value, 1.0); }
vec4 widened(vec4 value) { return value; }

// A shader with no material is baked as it looks.
void main() {
    wrapped_main();
    Material look = default_material();
    look.base_color = widened(wrapped_color).rgb;
    // Only a hole is wholly clear, so the host can tell them apart for an opaque draw.
    look.alpha = wrapped_discard ? 0.0 : max(widened(wrapped_color).a, 1.0 / 255.0);
    store(look, vec3(0.0, 0.0, 1.0));
}

#endif
