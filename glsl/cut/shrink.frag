#version 330 core
// A cell's mean colour in Lab, with less weight on lightness, and its opacity.

#include "common/image.glsl"
#include "common/lab.glsl"

const float LIGHTNESS_WEIGHT = 0.7;

uniform vec2 levels; // black and white
uniform ivec2 area[2]; // its corner and its size
uniform ivec2 cells;
uniform int samples; // along a cell's side

out vec4 colour;

void main()
{
    ivec2 first = ivec2(gl_FragCoord.xy) * samples;
    vec2 spacing = vec2(area[1]) / vec2(cells * samples);
    vec4 sum = vec4(0.0);
    for (int n = 0; n < samples * samples; n++) {
        vec4 stored = imageNear(area[0] + ivec2((vec2(first + ivec2(n % samples, n / samples)) + 0.5) * spacing));
        vec4 bounded = saturate(vec4((stored.rgb - levels.x) / (levels.y - levels.x), stored.a));
        sum += bounded.a * vec4(bounded.rgb, 1.0);
    }
    vec3 mean = sum.rgb / max(sum.a, 1e-6);
    mat3x4 lab = toLab(mat3x4(mean.rrrr, mean.gggg, mean.bbbb));
    colour = vec4(LIGHTNESS_WEIGHT * lab[0].x, lab[1].x, lab[2].x, sum.a / float(samples * samples));
}
