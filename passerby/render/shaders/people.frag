#include "frame.glsl"
#include "light.glsl"
#include "person.glsl"
in vec3 point, outward, rest;
in float open;
flat in int kind;
flat in vec3 albedo;
out vec4 pixel;

#ifndef FIGURE
uniform sampler2D noise;
flat in vec3 gaze, viewer;
flat in vec4 expression;  // smile, brows, mouth, blink
flat in vec3 feeling;     // pucker, worry, stare
flat in uvec4 own_colours, worn_colours, features;

float blur;   // the size of half a pixel
float sharp;  // falls to 0 where fine detail would shimmer

float inside(float distance_out) {
    return smoothstep(-blur, blur, -distance_out);
}

int style(int which) {
    return style_of(own_colours.w, which);
}

#include "face.glsl"
#include "clothes.glsl"

// Strands run from the crown. Returns how much brighter each is than the rest.
float strands() {
    vec3 here = rest - HEAD_CENTRE;
    int hair = style(HAIR_STYLE);
    bool coiled = hair == CURLS || hair == AFRO || hair == BRAIDS || kind == WHISKERS;
    float sweep = max(here.z, 0.0);
    vec2 at = coiled ? 1.6 * vec2(here.x + here.y, here.z - here.x)
        : vec2(atan(here.y, here.x + 0.02) / 6.2832 + 14.0 * sweep * sweep, 0.08 * here.z);
    vec4 grain = textureLod(noise, at, 0.0) - 0.5;
    if (hair == BRAIDS) grain.b += 0.4 * sin(330.0 * (here.z - here.x));
    return (1.0 - smoothstep(0.001, 0.004, blur)) * (0.8 * grain.b + 0.7 * sharp * grain.a);
}
#endif

void main() {
    vec3 colour = albedo;
    vec2 wet = vec2(0);
    float bare = 0.0, gloss = kind <= SKIN ? 0.035 : 0.0;
#ifdef FIGURE
    if (kind == SKIN && rest.x > 0.03) {  // eyes and a mouth, as they look from afar
        vec2 at = vec2(abs(rest.y), rest.z - HEAD_CENTRE.z);
        colour *= 1.0 - 0.75 * spot(at - vec2(0.043, 0.003), vec2(0.02, 0.019))
            - 0.5 * spot(at - vec2(0, -0.078), vec2(0.026, 0.008));
    }
#else
    blur = max(0.5 * length(fwidth(rest)) * 0.85, 0.0002);
    sharp = 1.0 - smoothstep(0.0005, 0.0014, blur);
#if PAINTER == FACE
    colour = paint_head(colour, wet);
    gloss *= 1.0 - wet.x;
#elif PAINTER == TOP
    if (kind == TOP) {
        colour = paint_top(colour, bare);
        colour *= mix(folds(), 1.0, bare);
    }
#elif PAINTER == BOTTOM
    if (kind == BOTTOM) colour = paint_bottom(colour) * folds();
    if (kind == SHOES) colour = paint_shoes(colour);
#else
    if (kind == HAIR || kind == WHISKERS) {
        float strand = strands();
        colour *= (0.8 + 0.45 * smoothstep(1.5, 1.72, rest.z)) * (1.0 + strand);
        gloss = kind == HAIR ? 0.04 * (1.0 + 3.0 * strand) : 0.0;
    } else {
        bool knitted = kind == ACCENT && rest.z > 1.56 && style(HAT_STYLE) == BEANIE;
        colour *= kind == FRAMES ? 0.3 : knitted ? ribs(0.08 * atan(rest.y, rest.x + 0.02)) : 1.0;
    }
#endif
#endif

    vec3 normal = normalize(outward), view = normalize(eye - point);
    bool skin = kind <= SKIN || bare > 0.5;
    // A map that spans the whole view is too coarse for the shadows that a head casts on itself.
    float sunny = sunshine(point, normal, rest.z > 1.36 ? 0.24 : 0.07);
    float direct = wrapped(normal) * sunny, shade = mix(0.35, 1.0, clamp(open, 0.0, 1.0));
    // Clamped, because pow of a negative number is NaN on most GPUs.
    float facing = clamp(dot(normal, view), 0.0, 1.0);
    vec3 shading = skin ? pow(vec3(shade), vec3(0.6, 1.1, 1.25)) : vec3(shade);
    // Light from the viewer's side keeps a face readable when the sun is behind it.
    float fill = mix(0.36, 0.12, direct) * facing;
    vec3 light = SUNLIGHT * 0.95 * direct * mix(1.0, shade, 0.5)
        + (ambient(normal) + 0.6 * lamplight(point, 1.0) + vec3(1.0, 0.92, 0.82) * fill) * shading;
    if (skin) {
        light *= mix(vec3(1.12, 0.92, 0.9), vec3(1), clamp(direct + 0.7 + normal.z, 0.0, 1.0));
    }
    if (skin) light += SUNLIGHT * vec3(0.44, 0.07, 0.03) * direct * (1.0 - direct);
    light = colour * mix(light, vec3(0.9), 0.5 * wet.x);

    float rim = pow(1.0 - facing, 3.0) * shade * shade * clamp(0.5 * normal.z + 0.65, 0.0, 1.0);
    light += 0.85 * (1.0 - wet.x) * rim * SKYLIGHT * mix(colour, vec3(0.9), 0.2);
    light += gloss * SUNLIGHT * pow(max(dot(normal, normalize(sun + view)), 0.0), 14.0)
        * sunny * shade;
    pixel = through_haze(light + wet.y, point);
}
