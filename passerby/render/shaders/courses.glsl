// Bricks, slabs or planks of one size, in rows. Gives a tint for each, from -0.5 to 0.5, and how
// much of the pixel is joint. Both fade before they grow finer than a pixel and would shimmer.
vec2 courses(vec2 at, vec2 size, float joint_width, float stagger) {
    vec2 tiles = at / size, blur = fwidth(tiles), share = joint_width / size;
    tiles.x += stagger * floor(tiles.y);
    vec2 width = share + blur, from_edge = 0.5 - abs(fract(tiles) - 0.5);
    vec2 joint = clamp(1.0 - from_edge / width, 0.0, 1.0) * share / width;
    vec2 cell = fract(floor(tiles) * vec2(0.1031, 0.1737));
    float tint = fract(dot(cell, cell.yx + 19.19) * (cell.x + cell.y + 7.0)) - 0.5;
    return vec2(tint * clamp(1.3 - 1.4 * max(blur.x, blur.y), 0.0, 1.0), max(joint.x, joint.y));
}
