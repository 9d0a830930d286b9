#include "frame.glsl"
#include "light.glsl"
#include "clear_sky.glsl"
uniform sampler2D noise;
in vec3 ray;
out vec4 pixel;

float stars(vec3 direction) {
    vec2 chart = 90.0 * direction.xy / (1.0 + direction.z);
    vec4 luck = texelFetch(noise, ivec2(floor(chart)) * 37 & 255, 0);
    float away = length(fract(chart) - 0.5 - 0.9 * (luck.gb - 0.5));
    return smoothstep(0.68, 1.0, luck.a) * (1.0 - smoothstep(0.02, 0.13, away));
}

void main() {
    vec3 direction = normalize(ray), light = clear_sky(direction);
    float height = max(direction.z, 0.0), sunward = dot(direction, sun);
    float halo = 0.002 / (1.004 - sunward), disc = clamp((sunward - 0.9995) * 8000.0, 0.0, 1.0);
    light += SUNLIGHT * halo + disc * (SUNLIGHT + 2.0 * SUNLIGHT.r + 0.6 * STARS);
    if (STARS > 0.0) light += 2.0 * STARS * stars(vec3(direction.xy, height));

    vec2 overhead = direction.xy / (height + 0.3) * 0.19 + time * 0.0005;
    vec2 billows = texture(noise, overhead).rg;
    float depth = billows.r + 0.3 * billows.g - 0.77;
    float sunny = 0.62 + 4.0 * (billows.r - texture(noise, overhead + 0.008 * (sun - direction).xy).r);
    vec3 cloud = mix(CLOUD_SHADE, CLOUD, clamp(sunny - 1.2 * depth + 0.25, 0.0, 1.0));
    float cover = smoothstep(0.0, 0.06, depth) * smoothstep(0.03, 0.2, height);
    pixel = for_screen(mix(light, cloud, 0.94 * cover));
}
