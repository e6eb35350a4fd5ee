// Lights a material. The host puts this after a fragment shader that has `material` and no `main`.
// A software device compiles it at every save, so each lookup is written once, in a loop.
#include <vkmarble/color.glsl>
#include <vkmarble/frame.glsl>
#include <vkmarble/neutral.glsl>
#include <vkmarble/point.glsl>
#include <vkmarble/studio/directions.glsl>
#include <vkmarble/studio/lights.glsl>
#include <vkmarble/studio/parameters.glsl>
#include <vkmarble/studio/reflections.glsl>
#include <vkmarble/studio/stage.glsl>

layout(location = 15) in vec3 shown_position;  // In model space.
layout(location = 0) out vec4 color;

uniform sampler2D studio_reflections;
uniform sampler2D studio_reflectance;
uniform sampler2D studio_floor_light;
uniform sampler3D studio_visibility;

const float DIELECTRIC = 0.04, COAT_ROUGHNESS = 0.06;

// What the twelve lights bring to a point.
struct Lighting {
    vec3 direct;       // As a white, matte surface shows it.
    vec3 blocked;      // What the meshes keep from that.
    vec3 soaked;       // What comes through a translucent one, from all around.
    float mirror_lit;  // The part that is not blocked, about the mirror direction.
};

Lighting gather(vec3 point, vec3 smooth_normal, vec3 normal, vec3 mirror) {
    // Far enough out that no texel inside the mesh is read.
    float side = float(textureSize(studio_visibility, 0).x);
    vec3 texel = 0.5 + clamp((0.5 + 0.5 * point) * (side - 1.0) + 1.3 * smooth_normal, 0.0, side - 1.0);

    Lighting sum = Lighting(vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
    vec2 mirrored = vec2(1e-5);
    for (int first = 0; first < LIGHTS; first += 4) {
        vec4 visible = textureLod(studio_visibility, texel / (side * vec3(1.0, 1.0, 3.0)), 0.0);
        texel.z += side;
        for (int index = first; index < first + 4; ++index) {
            Light light = light_at(index);
            float facing = dot(normal, light.direction), wrapped = 0.5 + 0.5 * facing;
            // A wide light sets slowly, and the ground is half of the sphere.
            float width = 0.85 * light.radius, risen = clamp(facing + width, 0.0, 2.0 * width);
            float share = index == GROUND ? wrapped : max(facing, risen * risen / (4.0 * width));
            float soaking = index == GROUND ? 0.125 + 0.75 * wrapped : 0.79 * wrapped * wrapped;
            // Those have counted the surface's own horizon, which the shadow map must not count again.
            float clear = smoothstep(-0.1, 0.1 + width, dot(smooth_normal, light.direction));
            float lit = mix(1.0, visible.x, index == GROUND ? float(studio_floor) : clear);

            sum.direct += light.color * share * lit;
            sum.blocked += light.color * share * (1.0 - lit);
            sum.soaked += light.color * soaking * (0.3 + 0.7 * lit);
            // A light's weight in the reflection is the eighth power of its cosine.
            float near = index == GROUND ? 0.0 : max(dot(mirror, light.direction), 0.0);
            near *= near * near * near;
            mirrored += vec2(lit, 1.0) * near * near * luminance(light.color);
            visible = visible.yzwx;
        }
    }
    sum.mirror_lit = mirrored.x / mirrored.y;
    return sum;
}

// The environment as a GGX lobe of this alpha reflects it.
vec3 reflection(vec3 direction, float alpha) {
    vec2 place = equirectangular(direction);
    float level = clamp(LAST_LEVEL + log2(alpha), 0.0, LAST_LEVEL - 1e-3);
    vec3 sum = vec3(0.0);
    for (float each = floor(level); each < level + 1.0; ++each) {
        vec4 area = level_area(each);
        vec2 texel = area.xy + 0.5 + place * (area.zw - 1.0);
        vec3 light = textureLod(studio_reflections, texel / vec2(textureSize(studio_reflections, 0)), 0.0).rgb;
        sum += (1.0 - abs(level - each)) * light;
    }
    return sum;
}

// Widens a lobe by how far the normal turns within a pixel, so that small highlights do not
// sparkle (Anton Kaplanyan and others, 2016).
float pixel_alpha(float roughness, vec3 normal) {
    vec3 across = dFdx(normal), down = dFdy(normal);
    float turning = min(0.15 * (dot(across, across) + dot(down, down)), 0.1);
    return sqrt(roughness * roughness * roughness * roughness + turning + 1e-8);
}

// A bump, or a pixel on the outline, may face away from the eye. This turns it back.
vec3 visible_normal(vec3 normal, vec3 view) {
    return normalize(normal + view * max(0.04 - dot(normal, view), 0.0));
}

// The tone curve takes off the gloss that even light gives. Between softboxes there is less, and
// without the rest of it colours would come out darker and stronger than they are.
vec3 developed(vec3 light, vec3 gloss, vec3 matte) {
    float exposure = exp2(studio_exposure);
    float missing = max(DIELECTRIC * min(exposure * luminance(matte), 1.0) - exposure * luminance(gloss), 0.0);
    light = exposure * (light + gloss);
    // No `if`: lavapipe 22 may compile a shader that branches on a uniform again for every frame.
    return mix(light, pbr_neutral(light + 0.8 * missing), bvec3(studio_tone_mapping));
}

void main() {
    Point point = surface_point();
    Material surface = material(point);
    vec3 albedo = clamp(surface.base_color, 0.0, 1.0);
    float roughness = clamp(surface.roughness, 0.0, 1.0), metallic = clamp(surface.metallic, 0.0, 1.0);

    vec3 here = on_stage(shown_position);
    vec3 view = normalize(frame.eye * mat3(frame.model) - shown_position);
    vec2 rise = vec2(dFdx(surface.height), dFdy(surface.height));
    float outward = gl_FrontFacing ? 1.0 : -1.0;
    vec3 smooth_normal = visible_normal(outward * point.normal, view);
    vec3 normal = visible_normal(outward * bumped(point.normal, dFdx(shown_position), dFdy(shown_position), rise), view);

    // In these, x is for the material's own lobe and y for the clear coat's. A pixel on the outline
    // is not all seen edge on.
    vec2 alphas = vec2(pixel_alpha(roughness, normal), pixel_alpha(COAT_ROUGHNESS, smooth_normal));
    vec2 cosines = min(max(vec2(dot(normal, view), dot(smooth_normal, view)), min(12.0 * alphas.y, 0.3)), 1.0);

    // A rough lobe leans toward the normal.
    vec3 mirror = normalize(mix(reflect(-view, normal), normal, roughness * roughness * roughness));
    Lighting lighting = gather(here, smooth_normal, normal, mirror);

    // What blocks the light is most likely the same material, which passes some of it on.
    vec3 matte = lighting.direct + 0.45 * albedo * lighting.blocked;
    vec3 soaked = lighting.soaked * albedo / max(max(albedo.r, albedo.g), max(albedo.b, 1e-4));
    vec3 diffuse = albedo * mix(matte, soaked, 0.7 * clamp(surface.translucency, 0.0, 1.0));

    // As a metal in rgb, and as a dielectric in a. Light that bounces among the facets is not lost
    // (Carmelo Fdez-Aguera, 2019).
    vec4 head_on = vec4(albedo, DIELECTRIC), mean = mix(head_on, vec4(1.0), 1.0 / 21.0);
    vec2 split = textureLod(studio_reflectance, vec2(cosines.x, roughness), 0.0).rg;
    float lost = 1.0 - split.x - split.y;
    vec4 once = head_on * split.x + split.y;
    vec4 again = once * mean * lost / (1.0 - mean * lost);
    vec3 scattered = mix(again.a * matte + (1.0 - once.a - again.a) * diffuse, again.rgb * matte, metallic);

    float coat = clamp(surface.clear_coat, 0.0, 1.0) * mix(DIELECTRIC, 1.0, pow(1.0 - cosines.y, 5.0));
    float occlusion = clamp(surface.occlusion, 0.0, 1.0);
    vec3 light = (1.0 - coat) * (occlusion * scattered + surface.emission);

    vec3 gloss = vec3(0.0), share = (1.0 - coat) * occlusion * mix(once.aaa, once.rgb, metallic);
    for (int lobe = 0; lobe < (coat > 0.0 ? 2 : 1); ++lobe) {
        vec3 floor_light = textureLod(studio_floor_light, floor_place(floor_hit(here, mirror)), 0.0).rgb;
        float is_floor = float(studio_floor) * smoothstep(0.0, 0.1 + alphas.x, -mirror.y) * (1.0 - 0.6 * alphas.x);
        vec3 seen = reflection(mirror, alphas.x) * mix(vec3(1.0), floor_light, is_floor);
        gloss += share * mix(0.6 * albedo * matte, seen, lighting.mirror_lit);
        // On to the coat.
        share = vec3(coat);
        mirror = reflect(-view, smooth_normal);
        alphas = alphas.yx;
    }
    color = vec4(developed(light, gloss, matte), surface.alpha);
}
