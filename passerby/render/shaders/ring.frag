in vec2 within;
flat in float share;  // how much of the ring is filled, clockwise from the top
out vec4 pixel;

void main() {
    vec2 offset = 2.0 * within - 1.0;
    float off_centre = abs(length(offset) - 0.72), blur = fwidth(offset.x);
    float turn = 0.5 - atan(offset.x, offset.y) / 6.283185;
    vec4 track = vec4(0.09, 0.12, 0.15, 1) * 0.65 * smoothstep(-blur, blur, 0.22 - off_centre);
    float filled = smoothstep(-blur, blur, 0.14 - off_centre) * step(turn, share);
    pixel = mix(track, vec4(1.0, 0.8, 0.36, 1), filled);
}
