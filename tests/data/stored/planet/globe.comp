#version 450
// The globe's texture: height, humidity and cloud. A cube map has no seam and no pole.
#include "bake.glsl"

layout(binding = 1, rgba16) uniform writeonly imageCube globe;

// Noise, stretched along the latitudes and curled by the flow around a broader noise's hills.
float cloud_at(vec3 direction) {
    vec3 point = direction * vec3(1.6, 2.6, 1.6) + noise_point(vec3(0.0), CLOUD_NOISE);
    vec3 flow = cross(direction, simplex_with_gradient(point * 0.8).xyz);
    return 0.5 + 0.5 * fbm(point + 0.04 * flow, 7, 2.1, 0.7);
}

void main() {
    ivec2 size = imageSize(globe);
    int face = int(gl_GlobalInvocationID.z);
    vec3 direction = from_cube_face(face, texel_centre(size));
    Place place = survey(direction, octaves_for(2.0 / size.x));
    imageStore(globe, ivec3(texel(), face), vec4(place.height, place.humidity, cloud_at(direction), 1.0));
}
