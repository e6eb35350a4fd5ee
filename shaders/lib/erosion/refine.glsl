// The first round of each size, which puts new nodes between the coarser ones. It adds the detail
// of the heights, but every stream still has a way down, so no pit appears.
#include <vkmarble/frame.glsl>
#include <vkmarble/erosion/grid.glsl>

// The two new nodes that the stream from the coarse node at `texel` runs through, which may be the
// same. It often swerves, so that rivers wind at every scale.
ivec4 way_from(Erosion erosion, ivec2 texel, ivec2 course) {
    uint luck = luck_at(erosion, texel);
    bool is_left = (luck & 1u) == 0u;
    ivec2 middle = texel + course, aside = is_left ? course.yx : -course.yx;
    ivec2 first = is_left ? ivec2(course.x, 0) : ivec2(0, course.y);
    ivec4 bend = course.x * course.y == 0 ? (middle + aside).xyxy : ivec4(texel + first, middle + first);
    bool swerves = unit_float(luck) < clamp(0.2 * spacing_of(erosion), 0.3, 0.6);
    return swerves && is_inside(bend.xy, imageSize(worn)) && is_inside(bend.zw, imageSize(worn)) ? bend : middle.xyxy;
}

// The lowest of the coarse streams that run through a new node.
struct Stream {
    float surface;  // Huge, if there is none.
    ivec2 course;
    bool is_still;     // At both of its ends.
    bool is_bypassed;  // One swerves around this node.
};

// `is_due` bounds the loop, since a software driver runs both sides of an `if`.
Stream stream_through(Erosion erosion, ivec2 texel, float bed, bool is_due) {
    Stream stream = Stream(1e30, ivec2(0), false, false);
    ivec2 odd = texel & 1, coarse = textureSize(previous_worn, 0);
    for (int index = 0; index < (is_due ? 6 : 0); ++index) {
        // The coarse nodes within a knight's move.
        ivec2 offset = ivec2(index % 2 * 2 - 1, index / 2 * 2 - 2);
        offset = odd.x == 0 ? offset.yx : odd.y == 0 ? offset : ivec2(offset.x, index < 2 ? -1 : 1);
        ivec2 start = texel + offset;
        Node above = node_at(previous_worn, clamp(start / 2, ivec2(0), coarse - 1));
        Node below = node_at(previous_worn, clamp(start / 2 + above.course, ivec2(0), coarse - 1));
        ivec4 way = way_from(erosion, start, above.course);
        bool is_first = way.xy == texel, is_last = way.zw == texel;
        // A trickle keeps as near to the ground as it can. A river has a valley, and falls evenly.
        vec2 parts = is_first == is_last ? vec2(0.25, 0.75) : is_first ? vec2(0.15, 0.42) : vec2(0.58, 0.85);
        float size = flow_at(erosion, clamp(start / 2, ivec2(0), coarse - 1)) / (4.0 * spacing_of(erosion) * spacing_of(erosion));
        parts = mix(parts, vec2(0.5 * (parts.x + parts.y)), min(0.5 * size, 1.0));
        if (start + above.course == texel && !is_first && size > 1.0) stream.is_bypassed = true;
        // The bounds may cross by a rounding error, which `clamp` leaves undefined.
        float surface = min(max(bed, mix(above.surface, below.surface, parts.y)), mix(above.surface, below.surface, parts.x));
        if ((is_first || is_last) && is_inside(start >> 1, coarse) && surface < stream.surface) {
            stream = Stream(surface, (is_last ? start + 2 * above.course : way.zw) - texel, above.is_still && below.is_still, stream.is_bypassed);
        }
    }
    return stream;
}

Node refined(sampler2D heights, Erosion erosion, ivec2 texel) {
    float rise = rise_of(erosion), dry = erosion.sea_level - 1.0;
    ivec2 odd = texel & 1;

    // The coarse nodes around this one. Along an even axis they coincide.
    Node corner;
    vec4 change, grounds;
    float pool = dry, water = 0.0, sediment = 0.0, outer = 0.0, lowest = 1e30;
    ivec2 course;
    for (int index = 0; index < 4; ++index) {
        ivec2 offset = odd * (2 * ivec2(index % 2, index / 2) - 1);
        corner = node_at(previous_worn, (texel + offset) / 2);
        grounds[index] = ground_of(corner);
        change[index] = grounds[index] - unworn_at(heights, erosion, texel + offset);
        pool = max(pool, corner.is_still ? corner.water : dry);
        outer += 0.25 * ground_of(node_at(previous_worn, clamp((texel + 3 * offset) / 2, ivec2(0), textureSize(previous_worn, 0) - 1)));
        water += 0.25 * corner.water;
        sediment += 0.25 * corner.sediment;
        if (corner.surface < lowest) lowest = corner.surface, course = offset;
    }

    // The less worn diagonal counts for more, so that a ridge along it has no notch.
    vec2 diagonals = 0.5 * (change.xy + change.wz);
    float unworn = unworn_at(heights, erosion, texel), detail = unworn - dot(grounds - change, vec4(0.25));
    // Water has smoothed away most of what was finer than this grid, but for the shape of a shore.
    float bed = unworn - (pool > dry ? 0.0 : (spacing_of(erosion) > 1.0 ? 0.6 : 0.9) * min(erosion.amount, 1.0) * detail) + mix(min(diagonals.x, diagonals.y), max(diagonals.x, diagonals.y), 0.8);
    // The ground curves as the nodes beyond these do, or the coarser grids would show as creases.
    if (pool == dry && !is_on_edge(texel)) bed += (dot(grounds, vec4(0.25)) - outer) / 8.0 * min(erosion.amount, 1.0) * (spacing_of(erosion) > 1.0 ? 0.6 : 1.0);
    // Bumps give the next gullies somewhere to start.
    float relief = max(max(max(grounds.x, grounds.y), max(grounds.z, grounds.w)) - lowest, 0.0);
    float bump = unit_float(luck_at(erosion, texel)) - 0.2;
    bed += pool > dry ? 0.0 : min(erosion.amount, 1.0) * bump * (0.35 * min(relief, 2.0 * rise) + 0.07 * rise) * max(smoothstep(-1.0, 7.0, spacing_of(erosion)), 0.2);

    if (odd == ivec2(0)) {
        course = way_from(erosion, texel, corner.course).xy - texel;
        return Node(corner.surface, grounds.x, water, sediment, course, corner.is_still, false);
    }

    Stream stream = stream_through(erosion, texel, bed, frame.iteration == 0);
    bool is_stream = stream.surface < 1e30;
    if (is_stream) course = stream.course;
    if (bed < pool || stream.is_still) {
        bool is_sea = pool <= erosion.sea_level;
        float surface = is_sea ? min(stream.surface, pool) : is_stream ? stream.surface : lowest + LEAST_SLOPE * rise;
        return Node(surface, min(bed, min(surface, pool - LEAST_SLOPE * rise)), pool, sediment, is_sea ? ivec2(0) : course, true, false);
    }
    if (stream.is_bypassed) bed += 0.15 * min(relief, rise) + 0.02 * rise;
    // On a flat the new ground stays over the streams, or they would cut off their bends.
    float surface = is_stream ? stream.surface : max(bed, lowest + LEAST_SLOPE * rise + min(relief, 0.03 * rise));
    return Node(surface, surface, water, max(sediment, (surface - bed) / (0.6 * rise)), course, false, false);
}
