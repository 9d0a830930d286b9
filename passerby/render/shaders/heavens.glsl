// The clear sky, and what water and windows make of it.
uniform sampler2D noise;

vec3 clear_sky(vec3 direction) {
    float low = 1.0 - max(direction.z, 0.0), sunward = 0.5 + 0.5 * dot(direction, sun);
    low *= low;
    sunward *= sunward;
    return mix(ZENITH, HAZE, low * low) + AFTERGLOW * sunward * sunward * low * low;
}

// The same, behind treetops that are nowhere in particular.
vec3 outlook(vec3 direction, float treetops) {
    vec4 leaves = textureLod(noise, 0.3 * direction.xy + 0.45 * direction.z, 0.0);
    vec3 woods = CLOUD * mix(vec3(0.1, 0.22, 0.09), vec3(0.27, 0.42, 0.14), leaves.b);
    float above = direction.z - treetops * (0.2 + 1.1 * leaves.r + 0.5 * leaves.g);
    return mix(woods, clear_sky(direction), smoothstep(-0.006, 0.006, above));
}
