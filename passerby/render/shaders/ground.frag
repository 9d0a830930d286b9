#include "frame.glsl"
#include "light.glsl"
uniform sampler2D noise;
in vec3 point, outward;
out vec4 pixel;

#ifdef GRASS
vec3 surface(vec2 at) {
    vec4 broad = texture(noise, at * 0.023) - 0.5, fine = texture(noise, at * 0.31) - 0.5;
    float dryness = clamp(0.5 + 1.3 * broad.r + 0.7 * broad.b + 0.5 * fine.g, 0.0, 1.0);
    return mix(vec3(0.1, 0.235, 0.045), vec3(0.235, 0.34, 0.07), dryness) * (1.0 + 0.9 * fine.a);
}
#else
vec3 surface(vec2 at) {
    const vec2 SLAB = vec2(0.75, 0.5);
    vec2 tiles = at / SLAB, blur = fwidth(tiles);
    tiles.x += 0.5 * floor(tiles.y);
    // Joints and tints fade out before they grow finer than a pixel, where they would shimmer.
    vec2 width = 0.012 + blur, from_edge = 0.5 - abs(fract(tiles) - 0.5);
    vec2 joint = (1.0 - smoothstep(vec2(0), width, from_edge)) * 0.012 / width;
    float tint = texelFetch(noise, ivec2(floor(tiles)) * 7 & 255, 0).a - 0.5;
    tint *= 1.0 - smoothstep(0.2, 0.9, max(blur.x, blur.y));
    vec4 grain = texture(noise, at * 0.19) - 0.5;
    vec3 stone = vec3(0.47, 0.41, 0.335) * (1.0 + tint * vec3(0.3, 0.33, 0.36));
    return stone * (1.0 + 0.14 * grain.r + 0.1 * grain.a) * (1.0 - 0.5 * max(joint.x, joint.y));
}
#endif

void main() {
    vec3 up = normalize(outward);
    vec3 light = SUNLIGHT * wrapped(up) * sunshine(point, vec3(up.xy, 0), 0.02) + ambient(up);
    pixel = through_haze(surface(point.xy) * light, point);
}
