#include "frame.glsl"
#include "light.glsl"
#include "heavens.glsl"
#include "courses.glsl"
#include "finishes.glsl"
in vec3 point, outward, albedo;
in float rise;
flat in int kind;
flat in vec3 course;  // a block's length and height, and how strongly it shows
out vec4 pixel;

// Water and glass, which mirror the sky or let it through.
vec3 glassy(vec3 light, vec3 normal, vec3 view) {
    float slant = 1.0 - abs(dot(normal, view));
    if (kind == GLASS) {
        vec3 mirrored = reflect(-view, normal);
        vec3 sheen = clear_sky(vec3(mirrored.xy, abs(mirrored.z))) * (0.13 + 0.4 * slant * slant);
        return albedo * (0.04 + 1.1 * LAMPS) + sheen;
    }
    vec2 swell = 9.0 * point.xy + 1.5 * sin(3.1 * point.yx + time);
    vec3 rippled = normalize(vec3(0.014 * sin(swell + vec2(1.9, -1.6) * time), 1));
    vec3 seen = outlook(kind == WATER ? reflect(-view, rippled) : -view);
    return kind == WATER ? mix(light, seen, 0.08 + 0.55 * slant * slant * slant) : 1.25 * seen;
}

void main() {
    vec3 normal = normalize(outward), view = normalize(eye - point), colour = albedo;
    vec2 across = abs(normal.z) > 0.95 ? point.xy
        : vec2(dot(point.xy, normalize(vec2(-normal.y, normal.x))), point.z);
    vec2 laid = courses(across, kind == COURSED ? course.xy : vec2(1), 0.012, 0.5);
    if (kind == COURSED) colour *= 1.0 + course.z * (0.22 * laid.x - 0.5 * laid.y);

    // In the shade, a little light from the viewer and from one side tells faces apart.
    float fill = 1.0 + 0.28 * max(dot(normal, view), 0.0) + 0.14 * dot(normal.xy, sun.xy);
    float shade = mix(clamp(0.68 + 0.5 * rise, 0.0, 1.0), 1.0, max(normal.z, 0.0));
    float sunny = wrapped(normal) * smoothstep(0.0, 0.12, dot(normal, sun));
    if (sunny > 0.0) sunny *= sunshine(point, normal, 0.01);
    vec3 light = colour * (SUNLIGHT * sunny + ambient(normal) * fill * shade + lamplight(point, rise));
    if (kind == GLOWING) light = 1.5 * albedo;
    if (kind == LANTERN) light = mix(0.6 * light + 0.4 * albedo, 2.2 * albedo, LAMPS);
    if (kind >= WATER) light = glassy(light, normal, view);
    pixel = through_haze(light, point);
}
