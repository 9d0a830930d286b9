// Plants are lit here, at their vertices, since their leaves cover each pixel several times over.
#include "project.glsl"
#include "light.glsl"
in vec3 position, normal, colour, pattern;
in vec2 corner;
in float openness, ground_z;
in vec3 place;
in float heading, scale, tint;

out vec3 in_texture, darkest, lightest;

void main() {
    mat3 turn = about_z(heading);
    vec3 point = place + turn * position * scale, outward = turn * normal;
    float size = length(corner) * scale;
    in_texture = pattern;
#ifdef SHADOW
    vec3 toward = sun;
    float shown = scale;
#else
    vec3 toward = normalize(eye - point);
    // Cards on the far side of a crown are hidden anyway.
    float shown = scale * smoothstep(-0.5, -0.25, dot(outward, toward));
    vec3 albedo = colour * (1.0 + tint * vec3(0.2, 0.08, 0.0));  // no two plants are the same green
    float sunny = mix(past_scenery(point, outward, 0.1 + 1.6 * size), 1.0, 0.25);
    float through = size > 0.0 ? 0.25 : 0.0;  // leaves let some sunlight through
    vec3 light = SUNLIGHT * mix(wrapped(outward), 0.7, through)
        * 0.92 * sunny + 1.35 * ambient(outward);
    light = albedo * (light + 0.8 * lamplight(point, position.z * scale - ground_z)) * openness;
    darkest = through_haze(0.03 * light, point).rgb;
    lightest = through_haze(1.3 * light, point).rgb;
#endif
    vec3 right = normalize(vec3(-toward.y, toward.x + 1e-6, 0));
    gl_Position = project(point + shown * (corner.x * right + corner.y * cross(toward, right)));
}
