// The clear sky, and what water and windows make of it.
uniform sampler2DArray plant_textures;

vec3 clear_sky(vec3 direction) {
    float low = 1.0 - max(direction.z, 0.0), sunward = 0.5 + 0.5 * dot(direction, sun);
    low *= low;
    sunward *= sunward;
    return mix(ZENITH, HAZE, low * low) + AFTERGLOW * sunward * sunward * low * low;
}

// A row of trees all round. `at` is in widths of a tree. Gives their lightness and cover.
vec2 tree_row(vec2 at) {
    const float FAR_TREE = 8.0;
    at.y = at.y * (1.0 + 0.25 * sin(2.4 * floor(at.x))) + 0.15;
    return textureLod(plant_textures, vec3(at.x, clamp(at.y, 0.02, 0.98), FAR_TREE), 0.0).rg;
}

// The same sky, behind a lawn and woods that are nowhere in particular.
vec3 outlook(vec3 direction) {
    vec2 at = vec2(atan(direction.y, direction.x), direction.z + 0.03) / 6.2832;
    vec2 far = tree_row(at * 62.0), near = tree_row(at * 37.0 + vec2(0.3, 0));
    vec3 woods = CLOUD * vec3(0.22, 0.42, 0.13);
    vec3 seen = mix(clear_sky(direction), mix(woods * far.x * far.x, HAZE, 0.25), far.y);
    seen = mix(seen, mix(woods * near.x * near.x, HAZE, 0.06), near.y);
    return mix(seen, CLOUD * vec3(0.25, 0.42, 0.11), clamp(-2500.0 * at.y, 0.0, 1.0));
}
