// Steven Worley's cellular noise (1996). Each unit of the lattice holds one site, and a site's cell
// is all that is nearer to it than to any other. Cells are about 1 across.
#include <vkmarble/hash.glsl>

// The compiler drops the second search, for `edge`, from a shader that does not read it.
struct Voronoi {
    vec3 site;       // The nearest. In 2D its z is 0.
    float distance;  // To that site.
    float edge;      // The distance to the cell's border, so lines drawn with it have one width.
    uint id;         // Random bits, the same all over the cell.
};

// From the corner of a unit of the lattice to its site.
vec3 voronoi_offset(uint id, vec3 jitter) {
    return 0.5 + jitter * (unit_vec3(id) - 0.5);
}

// Steps through the 3 x 3 x 3 units about one, or with `count` 9 through the middle layer.
ivec3 voronoi_neighbour(int index) {
    // Dividing by 3 and 9 as a product and a shift, since GPUs have no integer division.
    int row = index * 11 >> 5, layer = index * 57 >> 9;
    return ivec3(index - 3 * row - 1, row - 3 * layer - 1, layer == 2 ? -1 : layer);
}

Voronoi voronoi_search(vec3 point, vec3 jitter, int count) {
    ivec3 home = ivec3(floor(point));
    vec3 within = point - floor(point);

    // Sites are measured from the point, which keeps their precision far from the origin.
    vec3 nearest = vec3(9.0);
    uint id = 0u;
    for (int index = 0; index < count; ++index) {
        ivec3 unit = voronoi_neighbour(index);
        uint bits = hash(home + unit);
        vec3 site = vec3(unit) + voronoi_offset(bits, jitter) - within;
        if (dot(site, site) < dot(nearest, nearest)) {
            nearest = site;
            id = bits;
        }
    }

    // Each other site has a wall halfway to the nearest one, as Inigo Quilez pointed out (2012).
    float edge = 9.0;
    for (int index = 0; index < count; ++index) {
        ivec3 unit = voronoi_neighbour(index);
        uint bits = hash(home + unit);
        vec3 site = vec3(unit) + voronoi_offset(bits, jitter) - within;
        vec3 apart = site - nearest;
        float wall = 0.5 * dot(site + nearest, apart) * inversesqrt(max(dot(apart, apart), 1e-12));
        edge = bits == id ? edge : min(edge, wall);
    }
    return Voronoi(point + nearest, length(nearest), max(edge, 0.0), id);
}

// `jitter` goes from 0, for cubes or squares, to 1.
Voronoi voronoi(vec3 point, float jitter) {
    return voronoi_search(point, vec3(jitter), 27);
}

Voronoi voronoi(vec2 point, float jitter) {
    Voronoi cell = voronoi_search(vec3(point, 0.5), vec3(jitter, jitter, 0.0), 9);
    cell.site.z = 0.0;
    return cell;
}

Voronoi voronoi(vec3 point) {
    return voronoi(point, 1.0);
}

Voronoi voronoi(vec2 point) {
    return voronoi(point, 1.0);
}
