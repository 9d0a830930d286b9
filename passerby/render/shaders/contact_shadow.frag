in vec2 offset;
out vec4 pixel;

void main() {
    pixel = vec4(0, 0, 0, 0.24 * smoothstep(0.0, 1.0, 1.0 - length(offset)));
}
