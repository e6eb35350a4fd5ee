layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 1, r32f) writeonly uniform image3D field;

void main() {
    ivec3 voxel = ivec3(gl_GlobalInvocationID);
    vec3 p = (vec3(voxel) + 0.5) / vec3(imageSize(field)) * 2.0 - 1.0;
    float cube = max(abs(p.x), max(abs(p.y), abs(p.z))) - 0.45;
    imageStore(field, voxel, vec4(max(cube, 0.25 - length(p.xy))));
}
