// What the host tells every pass about the frame. Binding 0 is reserved for it.
layout(binding = 0) uniform Frame {
    vec2 resolution;     // Pixels in what is being drawn into. In a compute shader, the picture's.
    float pixel_aspect;  // Always 1.
    float time;          // The clock, in seconds.
    vec4 mouse;          // As Shadertoy's iMouse: pixels from the bottom left.
    int index;           // Frames drawn since the clock started.
    float time_delta;    // Seconds since the previous frame.
    int iteration;       // How often this pass has run before.
    float shift;         // How far right the projection moves the picture, in clip space, to clear the panel.
    mat4 model;          // Model space to world space: a rotation.
    mat4 view;           // World space to eye space, which looks down -Z with Y up.
    mat4 projection;     // Eye space to clip space.
    vec3 eye;            // The camera's position in world space.
    int iterations;      // How many runs its pass makes in a row: `steps`, or `iterations` at this size.
    vec4 date;           // The year, the month from 0, the day from 1, and seconds since midnight.
} frame;
