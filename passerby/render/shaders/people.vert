#include "project.glsl"
uniform sampler2D bones;  // a row per pose, three texels per bone

in vec3 position, normal;
in float openness, material;
in uvec4 joints;
in vec4 weights;
in vec4 place, build, face;
in vec3 gaze_point;
in uvec3 own_colours, worn_colours;

out vec3 point, outward, rest;
out float open;
flat out int kind;
flat out vec3 albedo, hair, iris;
flat out vec3 gaze;  // what the eyes rest on, as the head in its rest pose would see it
flat out vec4 expression;
flat out vec2 style;

const uint HEAD = 4u;

mat3x4 bone(uint index) {
    ivec2 at = ivec2(3u * index, build.y);
    return mat3x4(
        texelFetch(bones, at, 0),
        texelFetch(bones, at + ivec2(1, 0), 0),
        texelFetch(bones, at + ivec2(2, 0), 0));
}

vec3 linear(uint colour) {
    return pow(vec3(colour >> 16, (colour >> 8) & 255u, colour & 255u) / 255.0, vec3(2.2));
}

void main() {
    mat3x4 skin = weights.x * bone(joints.x) + weights.y * bone(joints.y)
        + weights.z * bone(joints.z) + weights.w * bone(joints.w);
    mat3 turn = about_z(place.w);
    point = place.xyz + turn * (vec4(position, 1) * skin) * build.x;
    gl_Position = project(point);
#ifndef SHADOW
    outward = turn * (vec4(normal, 0) * skin);
    rest = position;
    open = openness;
    kind = int(material);
    albedo = linear(kind < 2 ? own_colours.x : kind < 5 ? worn_colours[kind - 2] : own_colours.y);
    hair = linear(own_colours.y);
    iris = linear(own_colours.z);
    expression = face;
    style = build.zw;
    mat3x4 head = bone(HEAD);
    vec3 in_model = (gaze_point - place.xyz) * turn / build.x;
    gaze = (head * (in_model - vec4(0, 0, 0, 1) * head)).xyz;
#endif
}
