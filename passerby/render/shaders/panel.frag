uniform sampler2D picture;
in vec2 within;
flat in float share;  // the opacity
out vec4 pixel;

void main() {
    pixel = texture(picture, within) * share;
}
