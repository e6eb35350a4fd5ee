// What Bonzomatic gives a shader that declares these names.
float vkmarble_supply_fGlobalTime() { return vkmarble_frame.time; }
float vkmarble_supply_fFrameTime() { return vkmarble_frame.time_delta; }
vec2 vkmarble_supply_v2Resolution() { return vkmarble_frame.resolution; }
vec2 vkmarble_supply_out_texcoord() { return gl_FragCoord.xy / vkmarble_frame.resolution; }

// A scene has no 1D images and no arrays of images, so the shader gets numbers in their place, and
// functions that take those.
#define sampler1D int
int vkmarble_supply_texFFT() { return 0; }
int vkmarble_supply_texFFTSmoothed() { return 1; }
int vkmarble_supply_texFFTIntegrated() { return 2; }

uniform sampler2D vkmarble_plain, vkmarble_smoothed, vkmarble_integrated;

vec4 texture(int spectrum, float place) {
    if (spectrum == 0) return textureLod(vkmarble_plain, vec2(place, 0.5), 0.0);
    if (spectrum == 1) return textureLod(vkmarble_smoothed, vec2(place, 0.5), 0.0);
    return textureLod(vkmarble_integrated, vec2(place, 0.5), 0.0);
}
vec4 texture(int spectrum, float place, float bias) { return texture(spectrum, place); }
vec4 texture1D(int spectrum, float place) { return texture(spectrum, place); }
vec4 textureLod(int spectrum, float place, float level) { return texture(spectrum, place); }
int textureSize(int spectrum, int level) { return 1024; }
vec4 texelFetch(int spectrum, int bin, int level) {
    return bin >= 0 && bin < 1024 ? texture(spectrum, (float(bin) + 0.5) / 1024.0) : vec4(0);
}

// Once a function is overloaded, shaderc converts no arguments for the built-in one.
vec4 texture(sampler2D image, ivec2 place) { return texture(image, vec2(place)); }
vec4 texture(sampler2D image, vec2 place, int bias) { return texture(image, place, float(bias)); }
vec4 textureLod(sampler2D image, vec2 place, int level) { return textureLod(image, place, float(level)); }

#ifdef VKMARBLE_SCATTERS
layout(r32ui) uniform coherent uimage2D vkmarble_tex0, vkmarble_tex1, vkmarble_tex2;
uniform usampler2D previous_vkmarble_tex0, previous_vkmarble_tex1, previous_vkmarble_tex2;

ivec2 imageSize(int image) { return ivec2(vkmarble_frame.resolution); }

bool vkmarble_is_outside(ivec2 texel) {
    return any(greaterThanEqual(uvec2(texel), uvec2(vkmarble_frame.resolution)));
}

uvec4 imageLoad(int image, ivec2 texel) {
    if (vkmarble_is_outside(texel)) return uvec4(0);
    if (image == 0) return imageLoad(vkmarble_tex0, texel);
    if (image == 1) return imageLoad(vkmarble_tex1, texel);
    if (image == 2) return imageLoad(vkmarble_tex2, texel);
    if (image == 3) return texelFetch(previous_vkmarble_tex0, texel, 0);
    if (image == 4) return texelFetch(previous_vkmarble_tex1, texel, 0);
    return texelFetch(previous_vkmarble_tex2, texel, 0);
}

void imageStore(int image, ivec2 texel, uvec4 value) {
    if (vkmarble_is_outside(texel)) return;
    if (image == 0) imageStore(vkmarble_tex0, texel, value);
    if (image == 1) imageStore(vkmarble_tex1, texel, value);
    if (image == 2) imageStore(vkmarble_tex2, texel, value);
}

#define VKMARBLE_ATOMIC(function) \
    uint function(int image, ivec2 texel, uint value) { \
        if (vkmarble_is_outside(texel)) return 0u; \
        if (image == 0) return function(vkmarble_tex0, texel, value); \
        if (image == 1) return function(vkmarble_tex1, texel, value); \
        if (image == 2) return function(vkmarble_tex2, texel, value); \
        return imageLoad(image, texel).x; \
    }
VKMARBLE_ATOMIC(imageAtomicAdd)
VKMARBLE_ATOMIC(imageAtomicMin)
VKMARBLE_ATOMIC(imageAtomicMax)
VKMARBLE_ATOMIC(imageAtomicAnd)
VKMARBLE_ATOMIC(imageAtomicOr)
VKMARBLE_ATOMIC(imageAtomicXor)
VKMARBLE_ATOMIC(imageAtomicExchange)
#endif

#define uimage2D int
int[3] vkmarble_supply_computeTex() { return int[](0, 1, 2); }
int[3] vkmarble_supply_computeTexBack() { return int[](3, 4, 5); }
