// What wound.comp keeps. All zeros, as at first, is a wound that is near nothing.
struct Wound {
    vec3 direction;  // From the boulder's middle.
    float age;       // In seconds.
    vec3 click;      // The value of `touch` that made it.
};

layout(binding = 7, std430) buffer wounds { Wound wound[]; };
