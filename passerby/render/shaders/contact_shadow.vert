#include "project.glsl"
in vec2 corner;
in vec4 place;
out vec2 offset;

void main() {
    offset = corner;
    gl_Position = project(place.xyz + vec3(0.45 * corner, 0.012));
}
