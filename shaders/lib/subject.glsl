// For a vertex shader that wraps a draw's own, if the draw has one: it gives that shader's result.
// The draw's shader may have taken locations 0 to 8, so the host offers these inputs again.
layout(location = 9) in vec3 mesh_normal;
layout(location = 10) in vec2 mesh_uv;
layout(location = 11) in vec4 mesh_color;

// A vertex in model space.
struct Subject {
    vec3 shown;     // Where it is drawn.
    vec3 normal;
    vec3 position;  // The draw's `model_position`, which patterns follow.
};

#ifdef HAS_main
#include <vkmarble/frame.glsl>

Subject subject() {
    wrapped_main();
    // Depth is the least precise of the four, and is not needed.
    vec3 eye = vec3(gl_Position.xy / vec2(frame.projection[0].x, frame.projection[1].y), -gl_Position.w);
    eye.xy -= eye.z * frame.projection[2].xy / vec2(frame.projection[0].x, frame.projection[1].y);
    // The matrix only turns and moves, so its transpose turns back.
    mat4 model_view = frame.view * frame.model;
    vec3 shown = (eye - model_view[3].xyz) * mat3(model_view);
    Subject vertex = Subject(shown, mesh_normal, shown);
#ifdef HAS_eye_normal
    vertex.normal = normalize(eye_normal * mat3(model_view));
#endif
#ifdef HAS_model_position
    vertex.position = model_position;
#endif
    return vertex;
}

#else
layout(location = 0) in vec3 mesh_position;

// It reads no camera, so a pass that draws with it can be a bake.
Subject subject() {
    return Subject(mesh_position, mesh_normal, mesh_position);
}
#endif
