// The face is painted on the head in its rest pose, so it is as sharp on the coarsest mesh.
// Coordinates are metres from the head's centre: x to the person's left, y up.

const float EYEBALL = 0.022;

struct Face {
    float feminine, age, youth;
    float eye_size, eye_gap, eye_slant, brows, mouth_width, lips, freckles;
    float smile, raise, opening, blink, pucker, worry, stare;
    vec3 hair;
};

Face this_face() {
    vec4 build = bytes(features.x), eyes = bytes(features.z), lower = bytes(features.w);
    return Face(
        smoothstep(0.3, 0.7, build.x) * (1.0 - 0.5 * build.w), build.z, build.w,
        eyes.x, eyes.y, eyes.z, eyes.w, lower.x, lower.y, lower.z,
        expression.x, expression.y, expression.z, expression.w, feeling.x, feeling.y, feeling.z,
        linear(own_colours.y));
}

// A soft line, from its distance.
float crease(float off, float width) {
    float wide = max(width, 1.5 * blur);
    return width / wide * exp(-off * off / (wide * wide));
}

vec3 paint_complexion(vec3 colour, vec2 at, Face it) {
    vec2 half_face = vec2(abs(at.x), at.y);
    float flush = (0.34 + 0.18 * it.feminine + 0.15 * it.smile)
        * spot(half_face - vec2(0.06, -0.047 + 0.004 * it.smile), vec2(0.026, 0.022))
        + 0.35 * spot(at - vec2(0, -0.042), vec2(0.016));
    colour *= mix(vec3(1), vec3(1.04, 0.66, 0.64), flush);
    colour *= 1.0 - 0.55 * spot(half_face - vec2(0.0095, -0.0525), vec2(0.0042, 0.002));
    vec4 dice = texelFetch(noise, (7 * ivec2(floor(at / 0.0055))) & 255, 0);
    float flecks = sharp * spot(fract(at / 0.0055) - dice.ba, vec2(0.45 * dice.g));
    flecks *= it.freckles * spot(at - vec2(0, -0.036), vec2(0.066, 0.019));
    colour *= mix(vec3(1), vec3(0.62, 0.42, 0.3), flecks);

    float old = smoothstep(0.35, 0.95, it.age), down = (-0.046 - at.y) / 0.045;
    float fold = crease(half_face.x - 0.021 - (0.019 + 0.006 * it.smile)
        * sqrt(max(down, 0.0)), 0.002)
        * max(4.0 * down * (1.0 - down), 0.0) * (0.8 * old + 0.3 * max(it.smile - 0.3, 0.0));
    float brow_line = at.y - 0.066 + 2.0 * at.x * at.x - 0.002 * cos(90.0 * at.x);
    float furrows = (crease(brow_line, 0.0012) + crease(brow_line + 0.01, 0.0012))
        * spot(at, vec2(0.045, 1)) * (0.8 * old + 0.3 * max(it.raise - 0.6, 0.0));
    vec2 corner = half_face - vec2(0.071, -0.004);
    float crows_feet = crease(abs(corner.y) - 0.45 * corner.x, 0.001)
        * spot(corner - vec2(0.009, 0), vec2(0.006, 1));
    float bags = crease(length((half_face - vec2(0.047, 0.004)) * vec2(0.85, 1)) - 0.03, 0.0015)
        * spot(half_face - vec2(0.045, -0.026), vec2(0.018, 0.012));
    float knit = crease(half_face.x - 0.007, 0.0012)
        * spot(at - vec2(0, 0.026), vec2(1, 0.009)) * max(-it.worry, 0.0);
    float lines = fold + furrows + old * (crows_feet + 0.8 * bags) + knit;
    return colour * mix(vec3(1), vec3(0.66, 0.55, 0.52), min(lines, 1.0));
}

// The eyeball is a sphere behind the lids, with its iris toward the gaze. So a pupil lies in the
// middle of it only for whoever is being looked at. `wet` returns how much is eye, and its glint.
vec3 paint_eye(vec3 colour, vec3 here, Face it, out vec2 wet) {
    float size = 0.84 + 0.2 * it.eye_size + 0.04 * it.feminine + 0.05 * it.youth - 0.07 * it.age;
    float gap = 0.0425 + 0.005 * it.eye_gap, half_width = 0.0255 * size;
    vec3 centre = vec3(0.08, sign(here.y) * (gap - 0.0012), -0.0025);
    vec3 look = normalize(gaze - centre), ray = normalize(here - viewer);
    // A clip may turn the head further than eyes can make up for.
    look = normalize(vec3(max(look.x, 0.6), look.y, min(look.z, 0.42)));
    vec3 nearest = here - centre - ray * dot(here - centre, ray);
    vec3 on_ball = nearest - ray * sqrt(max(EYEBALL * EYEBALL - dot(nearest, nearest), 0.0));
    vec3 from_pupil = on_ball - look * min(dot(on_ball, look), 1.0);
    float radius = dot(on_ball, look) > 0.0 ? length(from_pupil) / size : 1.0;

    vec2 lid = vec2(abs(here.y) - gap, here.z + 0.004);
    lid.y -= (0.2 * it.eye_slant - 0.06 + 0.04 * it.feminine) * lid.x;
    float along = lid.x / half_width, arch = max(1.0 - along * along, 0.0);
    float tall = size * (1.07 - 0.2 * it.eye_slant);
    float lower = -tall * (0.0142 - 0.0038 * max(it.smile, 0.0) + 0.0018 * it.stare)
        * pow(arch, 0.75);
    float raised = 0.0162 + 0.0042 * it.stare + 0.014 * min(look.z, 0.15)
        - 0.003 * it.worry * along;
    raised *= tall * pow(arch, 0.6);  // lids follow the gaze
    lower *= 1.0 - 0.4 * it.blink;
    float upper = mix(raised, lower, it.blink);
    colour *= mix(vec3(1), vec3(0.78, 0.66, 0.66), 0.62
        * spot(lid - vec2(0, 0.01), vec2(0.03, 0.019)));
    colour *= 1.0 - 0.24 * arch * crease(lid.y - 0.0055 - tall * 0.0172 * pow(arch, 0.55), 0.0009);

    float fibres = sharp * sin(23.0 * atan(from_pupil.z, from_pupil.y + 1e-6));
    vec3 ring = linear(own_colours.z) * (1.15 - 52.0 * from_pupil.z + 0.12 * fibres)
        * (1.0 - smoothstep(0.0105, 0.0156, radius));
    vec3 white = mix(vec3(0.88, 0.86, 0.83), vec3(0.74, 0.56, 0.54),
        smoothstep(0.6, 1.05, abs(along)));
    vec3 ball = mix(mix(white, ring, inside(radius - 0.0144)),
        vec3(0.004), inside(radius - 0.0068));
    ball *= mix(0.45, 1.0, smoothstep(0.0, 0.007, upper - lid.y));
    wet.x = inside(max(max(lid.y - upper, lower - lid.y), abs(lid.x) - half_width));
    wet.y = wet.x * (inside(length(nearest - vec3(0, -0.0048, 0.005)) - 0.0026)
        + 0.25 * inside(length(nearest - vec3(0, 0.005, -0.005)) - 0.0013));

    float lash = abs(lid.y - upper - 0.0005 - 0.02 * max(along - 0.9, 0.0) * it.feminine)
        - (0.0011 + 0.0011 * it.feminine) * (1.0 + 0.6 * along)
        * min(1.0, 6.0 * (1.2 - along));
    float lash_end = abs(lid.x - 0.003 * it.feminine) - half_width - 0.0035 * it.feminine;
    colour *= 1.0 - 0.3 * arch * crease(lid.y - lower, 0.0009);
    return mix(mix(colour, ball, wet.x), vec3(0.018, 0.01, 0.01), inside(max(lash, lash_end)));
}

vec3 paint_brow(vec3 colour, vec2 at, Face it) {
    float along = (abs(at.x) - 0.047 + 0.003 * max(-it.worry, 0.0)) / 0.027, square = along * along;
    float height = 0.032 + 0.003 * it.feminine + it.raise * (0.008 - 0.002 * along)
        - (0.003 + 0.003 * it.feminine) * square * (1.0 - 0.7 * abs(it.worry))
        + (0.003 * it.eye_slant - 0.001 - 0.0075 * it.worry) * along;
    float taper = (1.0 - 0.35 * along) * sqrt(max(1.0 - square * square * square, 0.0));
    float thick = 0.003 + 0.0032 * it.brows - 0.0014 * max(it.feminine, it.youth);
    float off = max(abs(at.y - height) - thick * taper, 0.027 * (abs(along) - 1.0));
    float hairs = 1.0 + 0.12 * sharp * sin(900.0 * (abs(at.x) - 1.6 * at.y));
    return mix(colour, 0.52 * hairs * it.hair, 0.94 * inside(off));
}

vec3 paint_mouth(vec3 colour, vec2 at, Face it) {
    float half_width = (0.0235 + 0.006 * it.mouth_width + 0.009 * max(it.smile, 0.0))
        * (1.0 - 0.42 * it.pucker);
    float along = at.x / half_width, arch = max(1.0 - along * along, 0.0);
    float gape = 0.017 * it.opening * pow(arch, 0.7 - 0.25 * it.pucker);
    float top = -0.0765 + 0.0105 * it.smile * (along * along - 0.15)
        + (0.08 + 0.25 * it.pucker) * gape;
    float bottom = top - gape, full = (0.62 + 0.65 * it.lips + 0.15 * it.feminine - 0.2 * it.age)
        * pow(arch, 0.8);

    float bow = 1.0 - 0.3 * spot(at, vec2(0.004, 1));
    float off_lips = max(at.y - top - 0.0046 * full * bow, bottom - 0.0068 * full - at.y);
    float lips = 1.0 - smoothstep(-0.001 - blur, 0.001 + blur,
        max(off_lips, abs(at.x) - 0.95 * half_width));
    vec3 tint = mix(vec3(0.86, 0.64, 0.62), vec3(0.86, 0.42, 0.45), it.feminine);
    tint *= at.y > top ? 0.85 : 1.0 + 0.3
        * spot(at - vec2(0, bottom - 0.0032), vec2(0.009, 0.0016));
    // Lips are much the same colour on any skin, so on a dark one they are the lighter.
    colour = mix(colour, tint * mix(albedo, vec3(0.5, 0.25, 0.2), 0.22), lips);
    colour *= 1.0 - 0.16 * spot(at - vec2(0, bottom - 0.0068 * full - 0.003), vec2(0.014, 0.003));

    float tongue = inside(length((at - vec2(0, bottom - 0.004)) * vec2(0.6, 1)) - 0.009);
    float teeth = inside(top - 0.0066 * (1.0 - 0.5 * it.pucker) - at.y)
        * inside(at.y - top + 0.0004);
    vec3 within = mix(vec3(0.045, 0.007, 0.008), vec3(0.5, 0.1, 0.11),
        tongue * smoothstep(0.3, 0.5, it.opening));
    within = mix(within, vec3(0.88, 0.86, 0.8) * (0.55 + 0.45 * arch),
        teeth * smoothstep(0.08, 0.2, it.opening));
    float off = max(max(at.y - top, bottom - at.y) - 0.0007, abs(at.x) - half_width);
    return mix(colour, within, inside(off));
}

vec3 paint_whiskers(vec3 colour, vec3 here, Face it) {
    int beard = style(BEARD_STYLE);
    float across = abs(here.y), grain = sharp
        * (textureLod(noise, here.yz * vec2(9, 4), 0.0).a - 0.5);
    float line = -0.056 - 0.012 * spot(vec2(across - 0.055, 0), vec2(0.022))
        + 0.05 * (1.0 - smoothstep(0.025, 0.055, here.x));
    float jaw = smoothstep(-0.004, 0.01, line - here.z)
        * smoothstep(0.0, 0.025, here.x) * smoothstep(-0.165, -0.14, here.z);
    float shadow = beard == STUBBLE ? 0.34 : beard == BEARD ? 0.85 : 0.0;
    colour = mix(colour, 0.7 * it.hair, jaw * (shadow + 1.5 * grain * shadow * (1.0 - shadow)));
    float along = across / 0.034, middle = -0.0635 - (0.011 - 0.008 * it.smile) * along * along;
    float off = max(abs(here.z - middle) - 0.007
        * sqrt(max(1.0 - along * along, 0.0)), across - 0.034);
    float moustache = beard >= MOUSTACHE && here.x > 0.04 ? inside(off + 0.002 * grain) : 0.0;
    return mix(colour, it.hair * (0.8 + 0.9 * grain), moustache);
}

// Hair grows from a scalp of its own colour, and shades the skin just below.
vec3 paint_scalp(vec3 colour, vec3 here, Face it) {
    int hair = style(HAIR_STYLE);
    float hairline = mix(mix(-0.075, 0.016, smoothstep(-0.075, -0.025, here.x)),
        0.08, smoothstep(0.03, 0.085, here.x));
    float above = here.z - hairline;
    if (hair == RECEDING) return colour;
    if (hair == SHAVED) return mix(colour, it.hair, 0.8 * smoothstep(-0.002, 0.005, above));
    colour *= mix(vec3(1), vec3(0.72, 0.6, 0.56), smoothstep(-0.03, 0.0, above));
    return hair == HEADSCARF ? colour : mix(colour, 0.6 * it.hair, smoothstep(0.006, 0.01, above));
}

vec3 paint_head(vec3 colour, out vec2 wet) {
    vec3 here = rest - HEAD_CENTRE;
    Face it = this_face();
    colour = paint_whiskers(paint_scalp(colour, here, it), here, it);
    wet = vec2(0);
    if (here.x < 0.035 || here.z < -0.125) return colour;
    colour = paint_eye(paint_complexion(colour, here.yz, it), here, it, wet);
    return paint_mouth(paint_brow(colour, here.yz, it), here.yz, it);
}
