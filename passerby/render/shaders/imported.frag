#include "frame.glsl"
uniform sampler2D paint;
uniform vec2 opacities;  // the least and the most that this pass draws
in vec3 point, outward;
in vec2 spot;
in vec4 tint;

#ifndef SHADOW
#include "light.glsl"
uniform vec3 glow;
uniform bool unlit;
out vec4 pixel;

vec3 lit(vec3 colour) {
    // A mesh without normals has flat faces.
    vec3 level = cross(dFdx(point), dFdy(point)), view = normalize(eye - point);
    vec3 given = gl_FrontFacing ? outward : -outward;
    vec3 normal = normalize(dot(given, given) > 1e-6 ? given : level + 1e-18 * view);
    float facing = clamp(dot(normal, view), 0.0, 1.0);
#ifdef SKINNED
    // As with our own people, light from the viewer's side keeps a face readable in the shade.
    float direct = wrapped(normal) * sunshine(point, normal, 0.12);
    float fill = mix(1.0, 0.35, direct) * facing, rim = 0.3 * pow(1.0 - facing, 3.0);
    vec3 around = ambient(normal) + GROUNDLIGHT * fill + SKYLIGHT * rim;
#else
    float direct = wrapped(normal) * smoothstep(0.0, 0.12, dot(normal, sun));
    direct *= sunshine(point, normal, 0.02);
    vec3 around = ambient(normal) * (0.9 + 0.25 * facing);
#endif
    return colour * (0.9 * SUNLIGHT * direct + around + 0.6 * lamplight(point, 1.0));
}
#endif

void main() {
    vec4 colour = tint * texture(paint, spot);
#ifndef SHADOW
    pixel = through_haze(unlit ? colour.rgb : lit(colour.rgb) + glow, point);
#endif
#ifdef HOLES
    if (colour.a < opacities.x || colour.a > opacities.y) discard;
#endif
#ifdef BLENDED
    pixel *= colour.a;
#endif
}
