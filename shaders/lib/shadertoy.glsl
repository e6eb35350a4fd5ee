// Wraps a fragment shader that defines Shadertoy's mainImage and has no main.
//
// The compiler puts that shader just above main, and gives a prefix to every name here that is not
// one of the site's. It reads the shader's gl_FragCoord as frag_coord. For the picture it also
// negates dFdy, since Vulkan's y points down and Shadertoy's points up.
//
// USES_NAME is defined for each of the site's names that the shader mentions, and NEEDS_NAME if it
// does not declare it too. The shader itself defines SHADERTOY_BUFFER or SHADERTOY_CUBE to fill an
// image as those tabs do.

#include <vkmarble/color.glsl>

#if defined(SHADERTOY_BUFFER) && defined(NEEDS_iFrame)
#define COUNTS_OWN_FRAMES
#endif
#if defined(SHADERTOY_CUBE) && defined(NEEDS_iMouse)
#define HAS_PICTURES_MOUSE
#endif

// Parts of the host's Frame block, under Shadertoy's names.
layout(binding = 0) uniform Shadertoy {
    vec3 iResolution;
    float iTime;
#ifndef HAS_PICTURES_MOUSE
    vec4 iMouse;
#endif
#ifndef COUNTS_OWN_FRAMES
    layout(offset = 32) int iFrame;
#endif
    layout(offset = 36) float iTimeDelta;
#ifdef COUNTS_OWN_FRAMES
    int iBufferFrame;
#endif
#ifdef NEEDS_iDate
    layout(offset = 256) vec4 iDate;
#endif
#ifdef HAS_PICTURES_MOUSE
    layout(offset = 272) vec4 iPictureMouse;
#endif
};

#ifdef HAS_PICTURES_MOUSE
// A cube's faces do not cover the picture, so the pointer is not scaled to them.
vec4 iMouse = iPictureMouse;
#endif
#ifdef COUNTS_OWN_FRAMES
// A resize empties a buffer, which then sets itself up again as at frame 0.
int iFrame = iBufferFrame;
#endif
#ifdef NEEDS_iGlobalTime
float iGlobalTime = iTime;
#endif
#ifdef NEEDS_iFrameRate
float iFrameRate = 1.0 / iTimeDelta;
#endif
#ifdef NEEDS_iSampleRate
float iSampleRate = 44100.0;
#endif
#ifdef NEEDS_iChannelTime
float iChannelTime[4] = float[](iTime, iTime, iTime, iTime);
#endif

#ifdef NEEDS_iChannel0
layout(binding = 60) uniform sampler2D iChannel0;
#endif
#ifdef NEEDS_iChannel1
layout(binding = 61) uniform sampler2D iChannel1;
#endif
#ifdef NEEDS_iChannel2
layout(binding = 62) uniform sampler2D iChannel2;
#endif
#ifdef NEEDS_iChannel3
layout(binding = 63) uniform sampler2D iChannel3;
#endif

#ifdef NEEDS_iChannelResolution
vec3 iChannelResolution[4];
vec3 size_of(sampler2D channel) { return vec3(textureSize(channel, 0), 1.0); }
vec3 size_of(samplerCube channel) { return vec3(textureSize(channel, 0), 1.0); }
vec3 size_of(sampler3D channel) { return vec3(textureSize(channel, 0)); }
#endif

#ifdef NEEDS_st_assert
// Its pixel turns red, green, blue or yellow.
int failed_assertion = -1;
void st_assert(bool holds, int which) { failed_assertion = holds ? failed_assertion : which; }
void st_assert(bool holds) { st_assert(holds, 0); }
#endif

layout(location = 0) out vec4 linear_output;

#if defined(SHADERTOY_CUBE)
// The image is a column of six faces.
vec4 frag_coord = vec4(gl_FragCoord.x, mod(gl_FragCoord.y, iResolution.x), gl_FragCoord.zw);

vec3 ray_direction() {
    vec2 p = 2.0 * frag_coord.xy / iResolution.x - 1.0;
    return normalize(vec3[](
        vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
        vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1))[int(gl_FragCoord.y / iResolution.x)]);
}
#elif defined(SHADERTOY_BUFFER)
vec4 frag_coord = gl_FragCoord;
#else
vec4 frag_coord = vec4(gl_FragCoord.x, iResolution.y - gl_FragCoord.y, gl_FragCoord.zw);
#endif

// Shadertoy shows its output as it is, while the host encodes as sRGB. Decoding undoes that.
// Where the picture can take sRGB as it is, the host leaves out both.
vec3 decoded(vec3 shown) {
    return srgb_to_linear(clamp(shown, 0.0, 1.0));
}

void write_output(vec4 shown) {
#if defined(SHADERTOY_BUFFER) || defined(SHADERTOY_CUBE)
    linear_output = shown;
#else
#ifdef NEEDS_st_assert
    if (failed_assertion >= 0) {
        shown.rgb = vec3(failed_assertion % 3 == 0, failed_assertion % 2, failed_assertion == 2);
    }
#endif
    linear_output = vec4(decoded(shown.rgb), 1.0);
#endif
}

void main() {
#ifdef NEEDS_iChannelResolution
#ifdef USES_iChannel0
    iChannelResolution[0] = size_of(iChannel0);
#endif
#ifdef USES_iChannel1
    iChannelResolution[1] = size_of(iChannel1);
#endif
#ifdef USES_iChannel2
    iChannelResolution[2] = size_of(iChannel2);
#endif
#ifdef USES_iChannel3
    iChannelResolution[3] = size_of(iChannel3);
#endif
#endif
    vec4 shown = vec4(0.0);
#ifdef SHADERTOY_CUBE
    mainCubemap(shown, frag_coord.xy, vec3(0.0), ray_direction());
#else
    mainImage(shown, frag_coord.xy);
#endif
    write_output(shown);
}
