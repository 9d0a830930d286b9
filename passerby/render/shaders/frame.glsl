// What every shader knows about the frame. "World" positions are offsets from the world's origin.
layout(std140) uniform Frame {
    mat4 clip_from_world;
    mat4 shadow_from_world;
    vec3 eye;
    float time;
    vec3 sun;
    float shadow_texel;  // metres
    vec4 screen;         // width and height in pixels
};

mat3 about_z(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat3(c, s, 0, -s, c, 0, 0, 0, 1);
}

vec4 project(vec3 point) {
#ifdef SHADOW
    return shadow_from_world * vec4(point, 1);
#else
    return clip_from_world * vec4(point, 1);
#endif
}
