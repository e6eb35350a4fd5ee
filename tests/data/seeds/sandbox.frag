precision highp float;
uniform float time;
uniform vec2 resolution, mouse;
uniform sampler2D backbuffer;
varying vec2 surfacePosition;
void main(void) {
    gl_FragColor = texture2D(backbuffer, gl_FragCoord.xy / resolution) + vec4(surfacePosition, mouse) * time;
}
