#include "project.glsl"
#include "person.glsl"
#include "bones.glsl"
uniform usampler2D looks;

in vec3 position, normal, curvy_shift, curvy_normal, stout_shift;
in vec2 surface;
in vec4 place;

out vec3 point, outward, rest;
out float open;
flat out int kind;
flat out vec3 albedo;
#ifndef FIGURE
in vec3 gaze_point, mood;
in vec4 face;
flat out vec3 feeling;
flat out vec3 gaze, viewer;  // what the eyes rest on, and the camera, as the head at rest sees them
flat out vec4 expression;
flat out uvec4 own_colours, worn_colours, features;
#endif

const uint HEAD = 4u, LEFT_THIGH = 24u, RIGHT_THIGH = 47u;
uvec4 own, worn, traits;

uvec4 look(int part) {
    int row = int(rows.y);
    return texelFetch(looks, ivec2(4 * (row % ABREAST) + part, row / ABREAST), 0);
}

int style(int which) {
    return style_of(own.w, which);
}

#ifdef FIGURE
// Makes the one figure wear what this person does. What they lack has no material.
int fit(int material, inout vec3 at) {
    int hair = style(HAIR_STYLE), top = style(TOP_STYLE), bottom = style(BOTTOM_STYLE);
    int locks = hair == HEADSCARF ? ACCENT : HAIR;
    if (material == CROWN && hair == AFRO) at += 0.3 * (at - vec3(0.05, 0, 1.55));
    if (material == SKIRTS && top == COAT) at.z = max(at.z, 0.68);
    if (material == FOREARM) return top >= JUMPER ? TOP : SKIN;
    if (material == SHIN) return bottom == TROUSERS ? BOTTOM : SKIN;
    if (material == SKIRTS) return top == COAT ? TOP : bottom >= SKIRT ? BOTTOM : 0;
    if (material == CROWN) return style(HAT_STYLE) != BAREHEADED ? ACCENT : locks;
    if (material == MANE) return hair >= BOB && hair != AFRO ? locks : 0;
    if (material == BRIM) return style(HAT_STYLE) == SUNHAT ? ACCENT : 0;
    if (material == LOAD) return style(BAG_STYLE) == BACKPACK ? ACCENT : 0;
    return material;
}
#else
// Tucks away what lies under something else, so that it cannot poke through.
int fit(int material, inout vec3 at) {
    int top = style(TOP_STYLE);
    if (material == BOTTOM && top != BLOUSE && top != SHIRT) {
        float hem = top == COAT ? 0.7 : 0.885;
        at.xy *= 1.0 - 0.25 * smoothstep(hem, hem + 0.08, position.z);
    }
    if (material == HAIR && style(HAT_STYLE) != BAREHEADED) {
        vec3 from_skull = position - HEAD_CENTRE - vec3(-0.008, 0, 0.018);
        float under = smoothstep(-0.025, 0.025, from_skull.z - 0.24 * from_skull.x);
        at -= under * from_skull * max(1.0
            - 1.0 / length(from_skull / vec3(0.123, 0.117, 0.122)), 0.0);
    }
    return material;
}

// How far this person's own features move a point of the one head.
vec3 features_at(vec3 at, int material, vec4 build) {
    vec4 shape = 2.0 * bytes(traits.y) - 1.0;  // face width, jaw, chin, nose
    float low = (1.0 - smoothstep(-0.125, -0.01, at.z)), front = smoothstep(-0.03, 0.07, at.x);
    float jaw = shape.y + 0.3 - 0.3 * build.x, chin = shape.z - 0.6 * build.x - 1.2 * build.w;
    float gape = 0.006 * face.z * (1.0 - smoothstep(-0.11, -0.08, at.z));
    vec3 shift = vec3(0.003 * chin * low * front, at.y * (0.06 * shape.x + 0.11 * jaw * low),
        -(0.011 * chin * low + gape) * front);
    if (material != FACE) return shift;
    vec3 from_nose = at - vec3(0.105, 0, -0.034);
    float nose = spot(from_nose.yz + vec2(0, 0.004), vec2(0.03, 0.028))
        * smoothstep(-0.004, 0.008, from_nose.x);
    float size = 0.28 * shape.w - 0.14 * build.x + 0.18 * build.z - 0.2 * build.w;
    return shift + nose * from_nose * (size * vec3(1.3, 0.6, 0.7)
        + vec3(0, 0.7 * bytes(traits.w).w - 0.25, 0));
}
#endif

// On someone seated, a skirt or a coat lies on the thighs, where it would stand out as a bell.
void drape(int material, float girth, inout vec3 at) {
    bool is_coat = style(TOP_STYLE) == COAT && material == TOP;
    bool is_skirt = style(BOTTOM_STYLE) >= SKIRT && material == BOTTOM;
    if (position.z > 0.9 || abs(position.y) > 0.3 || !(is_coat || is_skirt)) return;
    float raised = smoothstep(0.45, 0.9, -max(bone(LEFT_THIGH)[0].z, bone(RIGHT_THIGH)[0].z));
    float down = 0.87 - position.z, flesh = (0.079 - 0.055 * down) * (1.0 + 0.25 * girth);
    float front = flesh + (is_coat ? 0.024 : 0.012) + 0.045 * down - 0.7 * max(down - 0.41, 0.0);
    vec2 lying = vec2(clamp(at.x, 0.004 - flesh, front), at.y * (1.0 - 0.3 * down));
    at.xy = mix(at.xy, lying, raised * smoothstep(-0.03, 0.07, down));
}

vec3 colour_of(int material) {
    uint colour = material <= SKIN ? own.x : material <= WHISKERS ? own.y : worn.z;
    if (material >= TOP && material <= ACCENT) colour = worn[material - TOP];
    return linear(colour);
}

void main() {
    own = look(0);
    worn = look(1);
    traits = look(2);
    float scale = uintBitsToFloat(look(3).x);
    vec4 build = bytes(traits.x);  // curves, girth, age, youth
    float curves = build.x * (1.0 - build.w),
        on_head = dot(weights, vec4(equal(joints, uvec4(HEAD))));
    vec3 at = position + curves * curvy_shift + build.y * stout_shift;
    kind = fit(int(surface.y), at);
#if defined(FIGURE) || PAINTER == TOP || PAINTER == BOTTOM
    drape(kind, build.y, at);
#endif
#if PAINTER == FACE || PAINTER == HAIR
    at += on_head * features_at(position - HEAD_CENTRE, kind, build);
#endif
    // A child's head is large for its body. It grows about the eyes, which keep their height.
    at += 0.17 * build.w * on_head * (at - HEAD_CENTRE + vec3(0, 0, 0.03));
#ifndef FIGURE
    vec3 chosen = uintBitsToFloat(look(3).yzw);  // head size, head length and belly
    // It changes about the mouth. About the eyes, a small head would stand on a stalk.
    at += on_head * (at - HEAD_CENTRE + vec3(0, 0, 0.08)) * (chosen.x + vec3(0, 0, chosen.y));
    vec2 from_navel = position.yz - vec2(0, 1.02), paunch = vec2(0.13, 0.12);
    float belly = chosen.z * spot(from_navel, paunch) * smoothstep(0.0, 0.09, position.x);
    at.x += belly;
#endif

    mat3x4 skin = weights.x * bone(joints.x) + weights.y * bone(joints.y);
#ifdef FIGURE
    skin /= weights.x + weights.y;
#else
    skin += weights.z * bone(joints.z) + weights.w * bone(joints.w);
#endif
    mat3 turn = about_z(place.w);
    point = place.xyz + turn * (vec4(at, 1) * skin) * (kind == 0 ? 0.0 : scale);
    gl_Position = project(point);
#ifndef SHADOW
    vec3 bent = mix(normal, curvy_normal, curves);
#ifndef FIGURE
    bent.yz += 2.0 * bent.x * belly * from_navel / (paunch * paunch);
#endif
    outward = turn * (vec4(bent, 0) * skin);
    rest = position;
    open = surface.x;
    albedo = colour_of(kind);
#ifndef FIGURE
    expression = face;
    feeling = mood;
    own_colours = own;
    worn_colours = worn;
    features = traits;
    mat3x4 head = bone(HEAD);
    vec3 neck = vec4(0, 0, 0, 1) * head;
    gaze = (head * ((gaze_point - place.xyz) * turn / scale - neck)).xyz - HEAD_CENTRE;
    viewer = (head * ((eye - place.xyz) * turn / scale - neck)).xyz - HEAD_CENTRE;
#endif
#endif
}
