// What move.comp writes and spark.vert reads.
struct Spark {
    vec3 position;
    float age;  // From 0 at its birth to 1 at its end.
    vec3 velocity;
    float time;  // When it was at that position.
};

// The block has the name of [buffer.sparks]. Only move.comp may write it.
layout(binding = 1, std430) buffer sparks { Spark spark[]; };
