uniform sampler2D lettering;
uniform float opacity;
in vec2 offset;
flat in vec2 reach;
flat in vec4 colour, source;
flat in int shape;
flat in float extent;
out vec4 pixel;

const int TEXT = 1, RING = 2, TAIL = 3, OUTLINE = 4;

// Nine samples across the pixel stand in for mipmaps, which would be remade with each new line.
float letters(vec2 across, vec2 down) {
    vec2 size = vec2(textureSize(lettering, 0)), texels = source.zw / (2.0 * reach);
    vec2 low = source.xy + vec2(-3.5, 0.5), high = source.xy + source.zw + vec2(3.5, -0.5);
    float sum = 0.0;
    for (int k = 0; k < 9; k++) {
        vec2 at = offset + (float(k % 3 - 1) * across + float(k / 3 - 1) * down) / 3.0;
        sum += textureLod(lettering, clamp(source.xy + (at + reach) * texels, low, high) / size, 0.0).r;
    }
    return sum / 9.0;
}

void main() {
    vec2 across = dFdx(offset), down = dFdy(offset);
    float blur = max(0.7 * length(vec2(length(across), length(down))), 1e-4);
    if (shape == TEXT) {
        pixel = colour * letters(across, down);
    } else if (shape == RING) {
        float off_track = abs(length(offset) - 0.72 * reach.x);
        float turn = 0.5 - atan(offset.x, offset.y) / 6.283185;
        vec4 track = vec4(0.09, 0.12, 0.15, 1) * 0.65 * opacity;
        track *= clamp((0.22 * reach.x - off_track) / blur + 0.5, 0.0, 1.0);
        float filled = clamp((0.14 * reach.x - off_track) / blur + 0.5, 0.0, 1.0);
        pixel = mix(track, colour, filled * step(turn, extent + 1e-4));
    } else {
        vec2 beyond = abs(offset) - reach + extent;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - extent;
        if (shape == TAIL) outside = max(outside, 0.7 * (abs(offset.x) + offset.y - reach.y));
        if (shape == OUTLINE) outside = abs(outside + 1.0) - 1.5;
        pixel = colour * clamp(0.5 - outside / blur, 0.0, 1.0);
    }
}
