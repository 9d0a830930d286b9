// Things in hand, which scenery.frag shades. item_placement.py lays out the instances.
#include "project.glsl"
#include "finishes.glsl"
in vec3 position, normal, colour;
in float finish;
in vec3 axle;  // of the wheel that this is part of: its x and z, and its radians a stride
in float drawn_out;  // the share of `pull` that this follows
in vec4 place, frame_x, frame_y, frame_z;
in vec3 pull, dye;
in float stride;

out vec3 point, outward, albedo;
out float rise;
flat out int kind;
flat out vec3 course;

void main() {
    float c = cos(axle.z * stride), s = sin(axle.z * stride);
    mat3 roll = mat3(c, 0, -s, 0, 1, 0, s, 0, c), turn = about_z(place.w);
    vec3 hub = vec3(axle.x, 0, axle.y);
    mat3x4 frame = mat3x4(frame_x, frame_y, frame_z);
    vec3 held = vec4(hub + roll * (position - hub), 1) * frame + drawn_out * pull;
    point = place.xyz + turn * held;
    outward = turn * normalize(vec4(roll * normal, 0) * frame);
    kind = int(finish);
    albedo = kind == DYED ? colour * dye : colour;
    rise = 0.3 + held.z;
    course = vec3(0);
    gl_Position = project(point);
}
