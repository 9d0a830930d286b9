#include "project.glsl"
#include "finishes.glsl"
in vec3 position, normal, colour, pattern;
in float finish, ground_z;
in vec3 place, dye;
in float heading, scale;
in vec4 rotation;

out vec3 point, outward, albedo;
out float rise;
flat out int kind;
flat out vec3 course;

void main() {
#ifdef TUMBLING
    vec3 v = rotation.yzw;
    mat3 across = mat3(0.0, v.z, -v.y, -v.z, 0.0, v.x, v.y, -v.x, 0.0);
    mat3 turn = mat3(1.0) + 2.0 * (rotation.x * across + across * across);
#else
    mat3 turn = about_z(heading);
#endif
    point = place + turn * position * scale;
    outward = turn * normal;
    kind = int(finish);
    albedo = kind == DYED ? colour * dye : colour;
    rise = position.z * scale - ground_z;
    course = pattern;
    gl_Position = project(point);
}
