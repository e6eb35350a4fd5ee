#ifdef GL_ES
precision mediump float;
#endif
uniform vec2 u_resolution;
uniform float u_time;
uniform sampler2D u_buffer0;
void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
#ifdef BUFFER_0
    gl_FragColor = vec4(uv, sin(u_time), 1.0);
#else
    gl_FragColor = texture2D(u_buffer0, uv);
#endif
}
