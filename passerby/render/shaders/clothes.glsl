// Patterns, seams, buttons and straps, painted on clothes in the rest pose.

const vec3 CREAM = vec3(0.82, 0.78, 0.7);
const vec3 SHOULDER = vec3(-0.01, 0.148, 1.288), ALONG_ARM = vec3(0, 0.643, -0.766);

float seam(float off) {
    return 1.0 - 0.32 * crease(off, 0.0013);
}

float every(float at, float spacing) {
    return abs(fract(at / spacing) - 0.5) * spacing;
}

float box(vec2 offset, vec2 halves, float rounding) {
    vec2 beyond = abs(offset) - halves + rounding;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - rounding;
}

float ribs(float around) {
    return 0.88 + 0.09 * sharp * sin(700.0 * around);
}

// `cloth` runs round the garment and up it.
vec3 paint_pattern(vec3 colour, vec3 trim, vec2 cloth, float on_body) {
    int pattern = style(PATTERN_STYLE);
    float share = 0.0;
    if (pattern == STRIPES) share = inside(every(cloth.y, 0.045) - 0.009) * step(rest.z, 1.33);
    if (pattern == BAND) share = inside(abs(abs(rest.z - 1.19) - 0.02) - 0.014) * on_body;
    if (pattern == CHECKS) share = 0.33
        * (inside(every(cloth.x, 0.045) - 0.009) + inside(every(cloth.y, 0.045) - 0.009));
    if (pattern == DOTS) {
        vec2 slanted = vec2(cloth.x + cloth.y, cloth.x - cloth.y);
        share = inside(length(vec2(every(slanted.x, 0.055), every(slanted.y, 0.055))) - 0.008);
    }
    if (pattern == DENIM) colour = mix(colour, vec3(0.1, 0.18, 0.32), 0.85);
    return mix(colour, trim, share);
}

vec3 trim_for(vec3 colour) {
    vec3 accent = linear(worn_colours.w), apart = sqrt(accent) - sqrt(colour);
    return dot(apart, apart) > 0.06 ? accent : colour.g > 0.25 ? vec3(0.04, 0.07, 0.16) : CREAM;
}

vec3 paint_straps(vec3 colour, float on_body) {
    int bag = style(BAG_STYLE);
    if (bag == UNLADEN) return colour;
    float off = bag == BACKPACK
        ? abs(abs(rest.y) - 0.098 - 2.2 * pow(max(1.23 - rest.z, 0.0), 2.0)) - 0.015
        : 0.85 * abs(rest.y + 0.095 - 0.62 * (1.34 - rest.z)) - 0.011;
    off = max(off, max(rest.z - 1.362, (bag == BACKPACK ? 1.06 : 0.92) - rest.z));
    colour *= 1.0 - 0.35 * on_body * crease(off, 0.004);
    vec3 strap = bag == BACKPACK ? 0.75 * linear(worn_colours.w) : linear(worn_colours.z);
    return mix(colour, strap * seam(off + 0.003), inside(off) * on_body);
}

// `bare` returns how much of the pixel is skin, in an open neckline.
vec3 paint_top(vec3 colour, out float bare) {
    int top = style(TOP_STYLE);
    vec3 left = vec3(rest.x, abs(rest.y), rest.z), trim = trim_for(colour);
    float along = dot(left - SHOULDER, ALONG_ARM), front = step(0.0, rest.x);
    float armhole = left.y - 0.14 - 0.6 * max(1.19 - rest.z, 0.0), on_body = inside(armhole);
    float around = armhole < 0.0 ? 0.125 * atan(left.y, rest.x) : rest.x;
    vec2 cloth = vec2(around, armhole < 0.0 ? rest.z : along);
    float off_collar = max(1.351 - 0.42 * rest.x - rest.z,
        length(rest.xy + vec2(0.012, 0)) - 0.087);
    off_collar = max(off_collar, front * 0.7 * (0.9 * (1.366 - rest.z) - left.y) + front - 1.0);
    float collar = top == SHIRT ? inside(off_collar) : 0.0;
    colour = mix(paint_pattern(colour, trim, cloth, on_body), mix(colour, CREAM, 0.2), collar)
        * (top == SHIRT ? seam(off_collar) : 1.0) * seam(rest.z > 1.17 ? armhole : 1.0);

    // A jacket's collar stands above the shirt that is painted within it.
    float opening = 1.0, buttons = 1.0, over_shirt = rest.z - 1.367 + 0.42 * rest.x;
    if (top == BLOUSE) {
        opening = length(vec2(rest.y, 0.9 * (rest.z - 1.385 - 0.5 * max(-rest.x, 0.0)))) - 0.074;
    }
    if (top >= JACKET) {
        opening = max(length(vec2(rest.y, rest.z - 1.385)) - 0.048, over_shirt) + 1.0 - front;
    }
    if (top == TEE) colour *= seam(rest.z - 0.892) * seam(along - 0.132 + on_body);
    if (top == SHIRT && rest.x > 0.0) {
        colour *= seam(left.y - 0.011)
            * seam(box(rest.yz - vec2(0.072, 1.215), vec2(0.028, 0.032), 0.008));
        buttons = length(vec2(rest.y, every(rest.z, 0.07))) - 0.0045 + step(1.31, rest.z);
    }
    if (top == JUMPER || top == HOODIE) {
        float band = armhole < 0.0 ? rest.z - (top == JUMPER ? 0.92 : 0.9) : 0.415 - along;
        if (top == JUMPER) band = min(band, 1.362 - 0.25 * rest.x - rest.z);
        colour *= mix(1.0, ribs(around), inside(band)) * seam(band);
    }
    if (top == HOODIE && rest.x > 0.0) {
        colour *= seam(box(vec2(left.y + 0.35 * (rest.z - 0.98), rest.z - 0.98),
            vec2(0.085, 0.055), 0.012));
        float cord = box(vec2(left.y - 0.028, rest.z - 1.275), vec2(0.0028, 0.06), 0.0028);
        colour = mix(colour * seam(cord), CREAM, inside(cord));
    }
    if (top >= JACKET) {
        float gap = left.y - max(0.012 + 0.2 * (rest.z - 1.12), top == COAT ? -1.0 : 0.014)
            + 1.0 - front;
        gap = max(gap, max(left.y - 0.05, over_shirt));
        float pocket = box(vec2(left.y - 0.1, rest.z - 0.94), vec2(0.034, 0.009), 0.003);
        colour *= seam(pocket + 1.0 - front) * seam(along - 0.42 + on_body) * seam(gap - 0.002);
        if (top == COAT) colour *= seam(rest.y + step(1.07, rest.z));
        colour = mix(colour, trim * mix(1.0, 0.5, smoothstep(-0.012, 0.0, gap)), inside(gap));
        buttons = length(vec2(top == COAT ? left.y - 0.036 : rest.y + 0.028, every(rest.z, 0.085)))
            - 0.007;
        buttons += step(1.11, rest.z) + step(rest.z, 0.87) + 1.0 - front;
    }
    colour = mix(colour, top == SHIRT ? CREAM : 0.25 * colour, inside(buttons));
    bare = inside(opening);
    return mix(paint_straps(colour, on_body * (1.0 - collar))
        * seam(opening - 0.003), linear(own_colours.x), bare);
}

vec3 paint_bottom(vec3 colour) {
    int bottom = style(BOTTOM_STYLE);
    float across = abs(rest.y);
    if (bottom >= SKIRT) {
        vec2 cloth = vec2(0.15 * atan(across, rest.x), rest.z);
        if (worn_colours.x == worn_colours.y) {
            colour = paint_pattern(colour, trim_for(colour), cloth, 0.0);
        }
        return colour * mix(1.0, 0.55, inside(0.972 - rest.z));
    }
    float pocket = rest.x > 0.0
        ? length(vec2(across - 0.145, rest.z - 0.97)) - 0.068
        : box(vec2(across - 0.072, rest.z - 0.87), vec2(0.036, 0.04), 0.012);
    colour *= seam(pocket) * seam(rest.x + 0.004) * seam(rest.y + step(rest.z, 0.8));
    colour *= seam(rest.z - (bottom == SHORTS ? 0.585 : 0.125));
    vec3 belt = mix(0.6 * linear(worn_colours.z), vec3(0.6, 0.5, 0.3),
        inside(across - 0.016) * step(0.0, rest.x));
    return mix(colour, belt, inside(abs(rest.z - 0.979) - 0.013));
}

vec3 paint_shoes(vec3 colour) {
    float across = abs(abs(rest.y) - 0.108);
    float laces = max(every(rest.x, 0.016) - 0.003,
        max(across - 0.017, abs(rest.x - 0.056) - 0.026));
    colour *= seam(rest.x - 0.118 + 12.0 * across * across);
    vec3 sole = colour.r > 1.6 * colour.b && colour.r < 0.25 ? 0.3 * colour : CREAM;
    return mix(colour, sole, max(inside(rest.z - 0.02), inside(laces)));
}

// Slack cloth gathers in soft folds, and close up it has a weave.
float folds() {
    vec2 flat_out = vec2(rest.x + rest.y, rest.z);
    float slack = textureLod(noise, flat_out * vec2(0.16, 0.3)
        + vec2(0, 0.12 * abs(rest.y)), 0.0).b;
    return 0.92 + 0.16 * slack + 0.14 * sharp * (textureLod(noise, flat_out * 3.0, 0.0).a - 0.5);
}
