#version 410 core
uniform float fGlobalTime;
uniform vec2 v2Resolution;
uniform sampler1D texFFT;
uniform sampler2D texPreviousFrame;
layout(location = 0) out vec4 out_color;
void main(void) {
    out_color = texture(texFFT, fGlobalTime).r + texture(texPreviousFrame, gl_FragCoord.xy / v2Resolution);
}
