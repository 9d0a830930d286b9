#include "frame.glsl"
#include "light.glsl"
in vec3 point, outward, rest;
in float open;
flat in int kind;
flat in vec3 albedo, hair, iris, gaze;
flat in vec4 expression;  // smile, brows, mouth, blink
flat in vec2 style;       // the top's pattern, and 1 if feminine
out vec4 pixel;
#include "face.glsl"

const int FACE = 0, SKIN = 1, TOP = 2, BOTTOM = 3, SHOES = 4, HAIR = 5;
const vec3 CREAM = vec3(0.82, 0.78, 0.7);

vec3 paint_top(vec3 colour) {
    int pattern = int(style.x);
    float on_body = inside(abs(rest.y) - 0.135 - 0.6 * max(1.22 - rest.z, 0.0));
    float stripe = inside(abs(fract(17.0 * rest.z) - 0.5) / 17.0 - 0.01) * step(rest.z, 1.29);
    // Pale tops get dark trim, which would not show in cream.
    vec3 trim = colour.b > 0.4 && colour.r > 0.4 ? vec3(0.04, 0.07, 0.16) : CREAM;
    if (pattern == 1) return mix(colour, trim, stripe * on_body);
    if (pattern == 3) return mix(colour, trim, inside(abs(rest.z - 1.17) - 0.035) * on_body);
    if (pattern == 2 && rest.x > 0.0) {
        float gap = abs(rest.y) - 0.032 - 0.1 * max(rest.z - 1.15, 0.0);
        colour *= 1.0 - 0.3 * inside(abs(gap - 0.012) - 0.0012);
        return mix(colour, trim * mix(1.0, 0.55, smoothstep(-0.014, 0.0, gap)), inside(gap));
    }
    return colour;
}

vec3 paint_hair(vec3 colour) {
    float around = atan(rest.y - 0.03, rest.x - 0.02);
    float strands = sin(37.0 * around + 25.0 * rest.z) * sin(13.0 * around);
    return colour * (0.8 + 0.45 * smoothstep(1.5, 1.72, rest.z))
        * (1.0 + 0.09 * strands * (1.0 - smoothstep(0.001, 0.004, blur)));
}

void main() {
    blur = max(0.5 * length(fwidth(rest.yz)), 0.0002);
    vec3 colour = albedo;
    vec2 wet = vec2(0);
    if (kind == FACE && rest.x > 0.04) {
        vec2 at = rest.yz - HEAD_CENTRE.yz;
        colour = paint_cheeks(colour, at);
        colour = paint_eye(colour, at, expression.x, expression.w, style.y, wet);
        colour = paint_brow(colour, at, expression.y, style.y);
        colour = paint_mouth(colour, at, expression.x, expression.z, style.y);
    }
    if (kind == TOP) colour = paint_top(colour);
    if (kind == HAIR) colour = paint_hair(colour);
    if (kind == SHOES) colour = mix(colour, CREAM, inside(rest.z - 0.022));

    vec3 normal = normalize(outward), view = normalize(eye - point);
    bool skin = kind <= SKIN;
    // A map that spans the whole view is too coarse for the shadows that a face casts on itself.
    float sunny = sunshine(point, normal, kind == FACE ? 0.2 : 0.05);
    float direct = wrapped(normal) * sunny, shade = mix(0.35, 1.0, clamp(open, 0.0, 1.0));
    // Clamped, because pow of a negative number is NaN on most GPUs.
    float facing = clamp(dot(normal, view), 0.0, 1.0);
    vec3 shading = skin ? pow(vec3(shade), vec3(0.6, 1.1, 1.25)) : vec3(shade);
    // Light from the viewer's side keeps a face readable when the sun is behind it.
    float fill = mix(0.36, 0.12, direct) * facing;
    vec3 light = SUNLIGHT * 0.95 * direct * mix(1.0, shade, 0.5)
        + (ambient(normal) + vec3(1.0, 0.92, 0.82) * fill) * shading;
    if (skin) light += vec3(0.48, 0.07, 0.025) * direct * (1.0 - direct);
    light = colour * mix(light, vec3(1), 0.5 * wet.x);

    float rim = pow(1.0 - facing, 3.0) * shade * shade * clamp(0.5 * normal.z + 0.65, 0.0, 1.0);
    float gloss = kind == HAIR || skin ? 0.032 : 0.0;
    light += 0.5 * rim * mix(colour, vec3(0.7, 0.8, 1.0), 0.25);
    light += gloss * pow(max(dot(normal, normalize(sun + view)), 0.0), 14.0) * sunny * shade;
    pixel = through_haze(light + wet.y, point);
}
