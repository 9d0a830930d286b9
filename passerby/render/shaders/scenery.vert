#include "project.glsl"
#include "finishes.glsl"
in vec3 position, normal, colour, pattern;
in float finish, footing;
in vec3 place, dye;
in float heading, scale;

out vec3 point, outward, albedo;
out float rise;
flat out int kind;
flat out vec3 course;

void main() {
    mat3 turn = about_z(heading);
    point = place + turn * position * scale;
    outward = turn * normal;
    kind = int(finish);
    albedo = kind == DYED ? colour * dye : colour;
    rise = position.z * scale - footing;
    course = pattern;
    gl_Position = project(point);
}
