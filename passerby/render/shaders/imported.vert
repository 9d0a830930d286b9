#include "project.glsl"
in vec3 position, normal;
in vec2 uv;
in vec4 colour;
in vec4 place;  // x, y, z and heading

#ifdef SKINNED
#include "bones.glsl"
in vec4 smile, brows, mouth, blink;
in vec4 face;  // how much of each of those
// A smile and raised brows, run a little way backward, make a frown.
const vec4 LEAST_FACE = vec4(-0.5, -0.5, 0, 0);
#else
in float scale;
#endif

out vec3 point, outward;
out vec2 spot;
out vec4 tint;

void main() {
    mat3 turn = about_z(place.w);
#ifdef SKINNED
    mat3x4 skin = weights.x * bone(joints.x) + weights.y * bone(joints.y)
        + weights.z * bone(joints.z) + weights.w * bone(joints.w);
    vec4 shares = clamp(face, LEAST_FACE, vec4(1));
    vec3 moved = position + (mat4(smile, brows, mouth, blink) * shares).xyz;
    point = place.xyz + turn * (vec4(moved, 1) * skin);
    outward = turn * (vec4(normal, 0) * skin);
#else
    point = place.xyz + turn * position * scale;
    outward = turn * normal;
#endif
    spot = uv;
    tint = colour;
    gl_Position = project(point);
}
