#include "frame.glsl"
#include "light.glsl"
#include "courses.glsl"
#include "finishes.glsl"
in vec3 point, outward, albedo;
in float rise;
flat in int kind;
flat in vec3 course;  // a block's length and height, and how strongly it shows
out vec4 pixel;

void main() {
    vec3 normal = normalize(outward), view = normalize(eye - point), colour = albedo;
    vec2 across = abs(normal.z) > 0.95 ? point.xy
        : vec2(dot(point.xy, normalize(vec2(-normal.y, normal.x))), point.z);
    vec2 laid = courses(across, kind == COURSED ? course.xy : vec2(1), 0.012, 0.5);
    if (kind == COURSED) colour *= 1.0 + course.z * (0.22 * laid.x - 0.5 * laid.y);

    float sunny = wrapped(normal) * smoothstep(0.0, 0.12, dot(normal, sun));
    if (sunny > 0.0) sunny *= sunshine(point, normal, 0.01);
    // In the shade, light from the viewer's side and off the sunlit ground tells faces apart.
    vec3 fill = ambient(normal) * (1.0 + 0.28 * (1.0 - sunny) * max(dot(normal, view), 0.0))
        + SUNLIGHT * vec3(0.22, 0.18, 0.12) * max(-dot(normal.xy, sun.xy), 0.0);
    fill *= mix(clamp(0.68 + 0.5 * rise, 0.0, 1.0), 1.0, max(normal.z, 0.0));
    fill += lamplight(point, rise) * (0.6 + 0.4 * normal.z);
    vec3 light = colour * (0.92 * SUNLIGHT * sunny + fill);
    if (kind == GLOWING) light = 1.5 * albedo;
    if (kind == LANTERN) light = mix(0.6 * light + 0.4 * albedo, 2.2 * albedo, LAMPS);
    pixel = through_haze(light, point);
}
