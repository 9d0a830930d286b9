uniform sampler2DArray plant_textures;  // lightness and cover
in vec3 in_texture, darkest, lightest;
out vec4 pixel;

void main() {
    vec2 leaf = texture(plant_textures, in_texture).rg;
    // A pixel-wide ramp: multisampling turns it into a smooth edge.
    float cover = (leaf.g - 0.4) / max(fwidth(leaf.g), 0.001) + 0.5;
    if (cover < 0.2) discard;
#ifndef SHADOW
    pixel = vec4(mix(darkest, lightest, leaf.r), min(cover, 1.0));
#endif
}
