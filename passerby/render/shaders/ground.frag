#include "frame.glsl"
#include "light.glsl"
#include "courses.glsl"
uniform sampler2D noise;
in vec3 point, outward;
out vec4 pixel;

// 1 within `width` of the lines of a square grid through the origin.
float bands(vec2 at, float spacing, float width) {
    vec2 away = abs(fract(at / spacing + 0.5) - 0.5) * spacing, blur = fwidth(at);
    vec2 within = clamp((width - away) / blur + 0.5, 0.0, 1.0) * min(2.0 * width / blur, 1.0);
    return max(within.x, within.y);
}

vec3 surface(vec2 at) {
#if defined(GRASS)
    vec4 broad = texture(noise, at * 0.023) - 0.5, fine = texture(noise, at * 0.47) - 0.5;
    float dryness = clamp(0.5 + 1.3 * broad.r + 0.6 * broad.b + 0.35 * fine.g, 0.0, 1.0);
    return mix(vec3(0.1, 0.235, 0.045), vec3(0.225, 0.34, 0.07), dryness) * (1.0 + 0.6 * fine.a);
#elif defined(COBBLES)
    vec4 grain = texture(noise, at * 0.05) - 0.5;
    vec2 fans = vec2(at.y, at.x + 0.26 * abs(sin(2.0944 * at.y)));
    vec2 laid = courses(fans, vec2(0.1875, 0.15), 0.016, 0.5);
    vec3 stone = vec3(0.46, 0.385, 0.31) * (1.0 + laid.x * vec3(0.3, 0.27, 0.24) + 0.3 * grain.r);
    return mix(stone * (1.0 - 0.42 * laid.y), vec3(0.57, 0.52, 0.44), bands(at + 3.0, 6.0, 0.2))
        * (1.0 + 0.1 * grain.a);
#elif defined(TILES)
    vec2 laid = courses(at, vec2(0.75), 0.006, 0.0);
    vec3 stone = mix(vec3(0.6, 0.54, 0.44), vec3(0.36, 0.25, 0.19), bands(at + 3.0, 6.0, 0.19));
    return stone * (0.95 + 0.12 * laid.x + 0.1 * texture(noise, at * 0.5).a) * (1.0 - 0.4 * laid.y);
#elif defined(BOARDS)
    vec2 laid = courses(at, vec2(1.6, 0.15), 0.003, 0.37);
    float grain = texture(noise, at * vec2(0.03, 0.7) + laid.x).b - 0.5;
    return vec3(0.52, 0.34, 0.18) * (1.0 + 0.2 * laid.x + 0.3 * grain) * (1.0 - 0.6 * laid.y);
#else
    vec2 laid = courses(at, vec2(0.75, 0.5), 0.009, 0.5);
    vec4 grain = texture(noise, at * 0.19) - 0.5;
    vec3 stone = vec3(0.49, 0.425, 0.34) * (1.0 + laid.x * vec3(0.16, 0.18, 0.2));
    return stone * (1.0 + 0.14 * grain.r + 0.1 * grain.a) * (1.0 - 0.5 * laid.y);
#endif
}

void main() {
    vec3 up = normalize(outward);
    vec2 plan = at_ground_level(point);
    vec3 light = SUNLIGHT * wrapped(up) * sunshine(point, vec3(up.xy, 0), 0.02) + ambient(up);
    light = (light + LAMPS * LAMPLIGHT * plan.y) * (0.45 + 0.55 * plan.x);
    pixel = through_haze(surface(point.xy) * light, point);
}
