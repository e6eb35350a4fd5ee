#version 450
// Draws the mesh as one light sees it. Each iteration takes the next light.
#include <vkmarble/frame.glsl>
#include <vkmarble/subject.glsl>
#include <vkmarble/studio/lights.glsl>
#include <vkmarble/studio/stage.glsl>

void main() {
    vec3 seen = seen_by(light_at(min(frame.iteration, GROUND)), on_stage(subject().shown));
    gl_Position = vec4(seen.xy, 0.5 - 0.5 * clamp(seen.z, -0.999, 1.0), 1.0);
}
