// What the people shaders know about one person. shader_attributes.py packs it, and defines the
// names of materials and styles.
const vec3 HEAD_CENTRE = vec3(0.005, 0, 1.565);

vec3 linear(uint colour) {
    vec3 coded = vec3(colour >> 16, (colour >> 8) & 255u, colour & 255u) / 255.0;
    return coded * coded * (0.72 + 0.28 * coded);
}

vec4 bytes(uint word) {
    return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u) / 255.0;
}

// Each of eight styles has four bits.
int style_of(uint styles, int which) {
    return int(styles >> uint(4 * which)) & 15;
}

float spot(vec2 offset, vec2 size) {
    return exp(-dot(offset / size, offset / size));
}
