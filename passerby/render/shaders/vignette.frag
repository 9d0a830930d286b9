uniform vec3 ahead;  // where the head points, so that both eyes get the same circle
uniform float fade, opening;  // the opening is in radians from ahead
in vec3 ray;
out vec4 pixel;

void main() {
    float off_centre = acos(clamp(dot(normalize(ray), ahead), -1.0, 1.0));
    pixel = vec4(0, 0, 0, mix(smoothstep(opening, opening + 0.25, off_centre), 1.0, fade));
}
