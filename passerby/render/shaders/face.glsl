// The face is painted on the head in its rest pose, so it is as sharp on the coarsest mesh.
// Coordinates are metres from the head's centre: x to the person's left, y up.

const vec3 HEAD_CENTRE = vec3(0.005, 0, 1.565);
const vec2 EYE = vec2(0.0455, -0.004);
const float EYEBALL = 0.021;

float blur;  // the size of half a pixel

float inside(float distance_out) {
    return smoothstep(-blur, blur, -distance_out);
}

float spot(vec2 offset, vec2 size) {
    return exp(-dot(offset / size, offset / size));
}

vec3 paint_cheeks(vec3 colour, vec2 at) {
    float flush = 0.5 * spot(vec2(abs(at.x), at.y) - vec2(0.062, -0.05), vec2(0.027))
        + 0.4 * spot(at - vec2(0, -0.042), vec2(0.017));
    return colour * mix(vec3(1), vec3(1.04, 0.68, 0.66), flush);
}

// `wet` returns how much of the pixel is eye, and how much is the glint on it.
vec3 paint_eye(vec3 colour, vec2 at, float smile, float blink, float feminine, out vec2 wet) {
    const float HALF_WIDTH = 0.026;
    vec2 centre = vec2(sign(at.x), 1) * EYE, lid = vec2(abs(at.x), at.y) - EYE;
    vec3 look = normalize(gaze - HEAD_CENTRE - vec3(0.08, centre));
    vec2 from_pupil = at - centre - vec2(0, 0.002) - EYEBALL * clamp(look.yz, -0.7, 0.7);

    lid.y -= (0.02 + 0.06 * feminine) * lid.x;
    float along = lid.x / HALF_WIDTH, arch = max(1.0 - along * along, 0.0);
    float lower = -(0.0155 - 0.005 * smile) * pow(arch, 0.7);
    float raised = (0.0182 + 0.01 * min(look.z, 0.15)) * pow(arch, 0.6);  // lids follow the gaze
    float upper = mix(raised, 0.6 * lower, blink);
    colour *= mix(vec3(1), vec3(0.8, 0.68, 0.68), 0.6 * spot(lid - vec2(0, 0.011), vec2(0.03, 0.019)));

    float radius = length(from_pupil);
    vec3 ring = iris * (1.0 - 42.0 * from_pupil.y) * (1.0 - smoothstep(0.0105, 0.0162, radius));
    vec3 ball = mix(vec3(0.86, 0.84, 0.8), ring, inside(radius - 0.0148));
    ball = mix(ball, vec3(0.004), inside(radius - 0.0075));
    ball *= mix(0.5, 1.0, smoothstep(0.0, 0.008, upper - lid.y));
    wet.x = inside(max(max(lid.y - upper, lower - lid.y), abs(lid.x) - HALF_WIDTH));
    wet.y = wet.x * inside(length(from_pupil - vec2(-0.005, 0.0055)) - 0.003);

    float lash = abs(lid.y - upper - 0.0005) - (0.0012 + 0.001 * feminine) * (1.0 + 0.6 * along);
    float lash_end = abs(lid.x - 0.0016 * feminine) - HALF_WIDTH - 0.002 * feminine;
    return mix(mix(colour, ball, wet.x), vec3(0.018, 0.01, 0.01), inside(max(lash, lash_end)));
}

vec3 paint_brow(vec3 colour, vec2 at, float raise, float feminine) {
    float along = (abs(at.x) - 0.048) / 0.027, square = along * along;
    float height = 0.036 + raise * (0.008 - 0.003 * along) - 0.005 * square;
    float taper = (1.0 - 0.35 * along) * sqrt(max(1.0 - square * square * square, 0.0));
    float off = abs(at.y - height) - (0.0048 - 0.0015 * feminine) * taper;
    return mix(colour, 0.5 * hair, inside(max(off, 0.027 * (abs(along) - 1.0))));
}

vec3 paint_mouth(vec3 colour, vec2 at, float smile, float opening, float feminine) {
    float half_width = 0.025 + 0.008 * smile, along = at.x / half_width;
    float arch = max(1.0 - along * along, 0.0);
    float top = -0.079 + 0.011 * smile * along * along;
    float bottom = top - 0.018 * opening * pow(arch, 0.7);

    float off_lips = max(at.y - top - 0.004 * arch, bottom - 0.0065 * arch - at.y);
    float lips = smoothstep(-0.0012, 0.0012, -max(off_lips, abs(at.x) - 0.93 * half_width));
    colour *= mix(vec3(1), mix(vec3(0.9, 0.68, 0.66), vec3(0.85, 0.42, 0.45), feminine), lips);

    float tongue = inside(length((at - vec2(0, bottom - 0.004)) * vec2(0.6, 1)) - 0.009);
    float teeth = inside(top - 0.0058 - at.y) * inside(at.y - top + 0.0004);
    vec3 within = mix(vec3(0.09, 0.012, 0.015), vec3(0.5, 0.1, 0.11), tongue * step(0.3, opening));
    within = mix(within, vec3(0.88, 0.86, 0.8), teeth * smoothstep(0.08, 0.2, opening));
    float off = max(max(at.y - top, bottom - at.y) - 0.0008, abs(at.x) - half_width);
    return mix(colour, within, inside(off));
}
