// For vertex shaders. In stereo every instance comes twice, once for each half of the picture.
#include "frame.glsl"
#define SIDE (gl_InstanceID % EYES)

mat3 about_z(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat3(c, s, 0, -s, c, 0, 0, 0, 1);
}

vec4 to_clip(vec3 point) {
    return clip_from_world[SIDE] * vec4(point, 1);
}

vec4 into_eye(vec4 clip) {
#if EYES == 2
    float outward = float(2 * SIDE - 1);
    gl_ClipDistance[0] = clip.w + outward * clip.x;
    clip.x = 0.5 * (clip.x + outward * clip.w);
#endif
    return clip;
}

vec4 project(vec3 point) {
#if defined(FIXED)
    return fixed_shadow_from_world * vec4(point, 1);
#elif defined(SHADOW)
    return shadow_from_world * vec4(point, 1);
#else
    return into_eye(to_clip(point));
#endif
}
