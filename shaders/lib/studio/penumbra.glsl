// Soft shadows from the shadow maps, after Randima Fernando's percentage-closer soft shadows (2005).
#include <vkmarble/studio/directions.glsl>
#include <vkmarble/studio/lights.glsl>
#include <vkmarble/studio/stage.glsl>

uniform sampler3D studio_shadows;

// How much nearer to a light the meshes come than a point that it sees. Far below 0 if they miss it.
float blocker_distance(int index, vec3 seen) {
    vec2 texel = clamp(0.5 + 0.5 * seen.xy, 0.0, 0.999) * vec2(textureSize(studio_shadows, 0));
    return texelFetch(studio_shadows, ivec3(texel, index), 0).r - seen.z;
}

// The part of a light that reaches a point of the stage. Edges are at least `blur` wide.
// `jitter`, from 0 to 1, picks the samples.
float light_reaching(int index, vec3 point, float blur, float samples, float jitter) {
    Light light = light_at(index);
    vec3 seen = seen_by(light, point);

    // The mean distance of what lies in the cone toward the light. With nothing there, a guess.
    float reach = max(1.0 - seen.z, 0.0) * light.radius;
    vec2 blockers = 0.02 * vec2(max(-seen.z, 0.2), 1.0);
    vec2 spoke = sin(float(index) + 8.0 * PI * jitter + vec2(0.5 * PI, 0.0));
    for (float part = 2.0 * jitter / samples; part < 1.0; part += 2.0 / samples) {
        float gap = blocker_distance(index, seen + vec3(reach * part * spoke, 0.0));
        blockers += vec2(gap, 1.0) * clamp(gap * light.radius / (reach * part + 1e-6) - 0.5, 0.0, 1.0);
        spoke = next_spoke(spoke);
    }

    float penumbra = max(light.radius * blockers.x / blockers.y, blur);
    vec2 lit = vec2(0.0);
    for (float part = jitter / samples; part < 1.0; part += 1.0 / samples) {
        float offset = 1.2 * penumbra * sqrt(part);
        float gap = blocker_distance(index, seen + vec3(offset * spoke, 0.0));
        // A slope beside the point is no blocker.
        lit += (1.0 - part) * vec2(gap < 0.01 + offset, 1.0);
        spoke = next_spoke(spoke);
    }
    return lit.x / lit.y;
}
