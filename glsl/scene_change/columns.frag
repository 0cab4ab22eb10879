#version 330 core
// The mean colour and its mean square down one column of a row of cells.

#include "common/colour.glsl"
#include "scene_change/tent.glsl"

uniform ivec2 grid;

out vec4 sum;

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy), size = textureSize(image, 0);
    int x = texel.x * size.x / grid.x;
    sum = vec4(0.0);
    for (int n = 0; n < 2 * SAMPLES; n++) {
        int y = samplePlace(texel.y, n, grid.y) * size.y / grid.y;
        vec3 colour = colourAt(ivec2(x, y));
        sum += tent(n) * vec4(colour, dot(colour, colour));
    }
}
