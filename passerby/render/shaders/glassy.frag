// Water and glass, which mirror the sky or let it through.
#include "frame.glsl"
#include "light.glsl"
#include "clear_sky.glsl"
#include "finishes.glsl"
in vec3 point, outward, albedo;
flat in int kind;
out vec4 pixel;

void main() {
    vec3 normal = normalize(outward), view = normalize(eye - point), light;
    float slant = 1.0 - abs(dot(normal, view));
    vec2 waves;
    if (kind == GLASS) {
        vec3 mirrored = reflect(-view, normal);
        vec3 sheen = clear_sky(vec3(mirrored.xy, abs(mirrored.z))) * (0.13 + 0.4 * slant * slant);
        light = albedo * (0.04 + 1.1 * LAMPS) + sheen;
    } else {
        vec2 swell = 9.0 * point.xy + 1.5 * sin(3.1 * point.yx + time);
        waves = sin(swell + vec2(1.9, -1.6) * time);
        vec3 rippled = normalize(vec3(0.014 * waves, 1));
        light = 1.25 * outlook(kind == WATER ? reflect(-view, rippled) : -view);
    }
    if (kind == WATER) {
        vec3 falling = SUNLIGHT * wrapped(normal) * past_scenery(point, normal, 0.01)
            + ambient(normal) + lamplight(point, 0.0);
        float crest = smoothstep(0.55, 0.95, waves.x * waves.y);
        light = mix(albedo * falling, 0.8 * light, 0.06 + 0.6 * slant * slant * slant + 0.16 * crest);
    }
    pixel = through_haze(light, point);
}
