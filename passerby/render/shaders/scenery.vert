#include "project.glsl"
in vec3 position, normal, colour;
in float openness, finish;
in vec3 place;
in float heading, scale, tint;

out vec3 point, outward, albedo;
out float open;
flat out int kind;

void main() {
    mat3 turn = about_z(heading);
    point = place + turn * position * scale;
    outward = turn * normal;
    kind = int(finish);
    // No two plants are quite the same green.
    albedo = kind == 1 ? colour * (1.0 + tint * vec3(0.22, 0.08, 0.0)) : colour;
    open = openness;
    gl_Position = project(point);
}
