#version 330 core
// A cell's mean colour and the variance about it, from a grid of samples. Their weights fall
// linearly to the middle of the next cell.

#include "common/colour.glsl"

const int SAMPLES = 6; // along a cell's side

uniform ivec2 cells;

out vec4 moments;

void main()
{
    ivec2 first = ivec2(gl_FragCoord.xy) * SAMPLES - SAMPLES / 2, grid = cells * SAMPLES;
    vec4 sum = vec4(0.0);
    for (int y = 0; y < 2 * SAMPLES; y++) {
        for (int x = 0; x < 2 * SAMPLES; x++) {
            vec2 tent = (float(SAMPLES) - abs(vec2(x, y) + 0.5 - float(SAMPLES))) / float(SAMPLES * SAMPLES);
            vec3 colour = colourAt(clamp(first + ivec2(x, y), ivec2(0), grid - 1) * textureSize(image, 0) / grid);
            sum += tent.x * tent.y * vec4(colour, dot(colour, colour));
        }
    }
    moments = vec4(sum.rgb, (sum.a - dot(sum.rgb, sum.rgb)) / 3.0);
}
