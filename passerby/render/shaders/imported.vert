#include "project.glsl"
in vec3 position, normal;
in vec2 uv;
in vec4 colour;
in vec4 place;  // x, y, z and heading

#ifdef SKINNED
uniform sampler2D bones;  // a row per person, three texels per bone
in uvec4 joints;
in vec4 weights;
in vec4 smile, brows, mouth, blink;
in vec4 face;  // how much of each of those
in float row;

mat3x4 bone(uint index) {
    ivec2 at = ivec2(3u * index, row);
    return mat3x4(
        texelFetch(bones, at, 0),
        texelFetch(bones, at + ivec2(1, 0), 0),
        texelFetch(bones, at + ivec2(2, 0), 0));
}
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
    vec3 moved = position + (mat4(smile, brows, mouth, blink) * face).xyz;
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
