// One lighting model for people and scenery: a warm sun, sky and ground light, and haze.
uniform sampler2DShadow shadow_map;

const vec3 SUNLIGHT = vec3(1.1, 0.98, 0.81);
const vec3 SKYLIGHT = vec3(0.42, 0.5, 0.64);
const vec3 GROUNDLIGHT = vec3(0.36, 0.32, 0.24);
const vec3 HAZE = vec3(0.68, 0.78, 0.87);
const vec3 FAR_WOODS = vec3(0.4, 0.54, 0.5);

// From 0 in full shadow to 1 in the sun. `lift` is in metres, toward the sun.
float sunshine(vec3 point, vec3 normal, float lift) {
    vec3 lifted = point + normal * 2.2 * shadow_texel + sun * lift;
    vec3 at = (shadow_from_world * vec4(lifted, 1)).xyz;
    float beyond = smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y)));
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    at = 0.5 * at + 0.5;
    float lit = texture(shadow_map, at + vec3(texel * vec2(1.1, 0.4), 0))
        + texture(shadow_map, at + vec3(texel * vec2(-0.4, 1.1), 0))
        + texture(shadow_map, at + vec3(texel * vec2(-1.1, -0.4), 0))
        + texture(shadow_map, at + vec3(texel * vec2(0.4, -1.1), 0));
    return mix(lit / 4.0, 1.0, beyond);
}

// Sunlight that wraps a little way round the form, as it does in soft materials.
float wrapped(vec3 normal) {
    return clamp((dot(normal, sun) + 0.3) / 1.3, 0.0, 1.0);
}

vec3 ambient(vec3 normal) {
    return mix(GROUNDLIGHT, SKYLIGHT, 0.5 * normal.z + 0.5);
}

vec4 for_screen(vec3 light) {
    float peak = max(light.r, max(light.g, light.b));
    if (peak > 0.76) light *= (1.0 - 0.0576 / (peak - 0.52)) / peak;  // highlights roll off
    return vec4(pow(max(light, 0.0), vec3(1.0 / 2.2)), 1);
}

vec4 through_haze(vec3 light, vec3 point) {
    float depth = distance(eye, point) / 170.0;
    vec3 far = mix(HAZE, FAR_WOODS, smoothstep(0.3, 0.9, depth));
    return for_screen(mix(far, light, exp(-depth * sqrt(depth))));
}
