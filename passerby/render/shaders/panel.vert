#include "frame.glsl"
in vec2 corner;
in vec4 box;  // left, top, width and height in pixels
in float amount;

out vec2 within;
flat out float share;

void main() {
    within = 0.5 * corner + 0.5;
    share = amount;
    gl_Position = vec4(((box.xy + within * box.zw) / screen.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
