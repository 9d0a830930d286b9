// What every skinned mesh takes, generated or imported.
uniform sampler2D bones;  // a row per pose, three texels per bone
in uvec4 joints;
in vec4 weights;
in vec2 rows;  // of the bones, and of the looks

mat3x4 bone(uint index) {
    ivec2 at = ivec2(3u * index, rows.x);
    return mat3x4(
        texelFetch(bones, at, 0),
        texelFetch(bones, at + ivec2(1, 0), 0),
        texelFetch(bones, at + ivec2(2, 0), 0));
}
