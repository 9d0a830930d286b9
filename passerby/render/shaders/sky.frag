#include "frame.glsl"
#include "light.glsl"
uniform sampler2D noise;
in vec3 ray;
out vec4 pixel;

void main() {
    vec3 direction = normalize(ray);
    float height = max(direction.z, 0.0), sunward = max(dot(direction, sun), 0.0);
    vec3 light = mix(vec3(0.16, 0.36, 0.76), HAZE, exp(-4.0 * height));
    light += SUNLIGHT * (0.25 * pow(sunward, 24.0) + 3.0 * smoothstep(0.9992, 0.9997, sunward));
    vec2 overhead = direction.xy / (height + 0.22) * 0.11 + time * 0.0006;
    float billow = texture(noise, overhead).r;
    vec3 cloud = mix(vec3(1.0, 0.99, 0.97), vec3(0.74, 0.79, 0.87), smoothstep(0.66, 0.95, billow));
    light = mix(light, cloud, smoothstep(0.56, 0.72, billow) * smoothstep(0.02, 0.2, height));
    float treetops = 0.05 * texture(noise, 0.35 * direction.xy).g + 0.035 * texture(noise, 0.1 * direction.xy).r;
    light = mix(FAR_WOODS, light, smoothstep(-0.0015, 0.0015, height - treetops));
    pixel = for_screen(light);
}
