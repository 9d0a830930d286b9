#include "frame.glsl"
#include "light.glsl"
uniform sampler2D noise;
in vec3 point, outward, albedo;
in float open;
flat in int kind;
out vec4 pixel;

const int FOLIAGE = 1, WATER = 2, GLOWING = 3;

void main() {
    vec3 normal = normalize(outward), view = normalize(eye - point), slant = abs(normal);
    vec2 across = slant.z > 0.75 ? point.xy : slant.x > slant.y ? point.yz : point.xz;
    vec4 grain = texture(noise, across * (kind == FOLIAGE ? 0.11 : 0.23)) - 0.5;
    float sunny = sunshine(point, normal, kind == FOLIAGE ? 0.35 : 0.01);
    vec3 colour = albedo * (1.0 + 0.16 * grain.g + 0.1 * grain.a);
    if (kind == FOLIAGE) {
        colour *= 1.0 + 1.1 * grain.b + 0.5 * grain.a;
        sunny = mix(sunny, 1.0, 0.15);  // some light comes through the leaves
    }
    float shade = mix(0.35, 1.0, clamp(open, 0.0, 1.0));
    vec3 light = colour * (SUNLIGHT * wrapped(normal) * sunny * mix(1.0, shade, 0.5)
        + (ambient(normal) + 0.14 * max(dot(normal, view), 0.0)) * shade);
    if (kind == WATER) {
        float ripple = sin(9.0 * point.x + 3.0 * time + 9.0 * grain.r) * sin(8.0 * point.y - 2.3 * time);
        light = mix(light, HAZE, clamp(pow(abs(1.0 - view.z), 5.0) * (0.7 + 0.4 * ripple), 0.0, 1.0));
    }
    if (kind == GLOWING) light = mix(light, albedo, 0.65);
    pixel = through_haze(light, point);
}
