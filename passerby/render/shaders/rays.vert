// Covers the view at the far plane, and gives each pixel the direction that it looks in.
#include "project.glsl"
in vec2 corner;
out vec3 ray;

void main() {
    // Without its depth row, the matrix takes a direction to the screen's x, y and w.
    mat4 rows = transpose(clip_from_world[SIDE]);
    ray = vec3(corner, 1) * inverse(mat3(rows[0].xyz, rows[1].xyz, rows[3].xyz));
    gl_Position = into_eye(vec4(corner, 1, 1));
}
