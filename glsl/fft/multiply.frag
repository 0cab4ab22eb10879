#version 330 core
// A product of Bluestein's method: the values, or their conjugates, times a row of the table.
// Where the target is longer than the values, that row has zeros.

#include "fft/complex.glsl"

uniform sampler2D values, table;
uniform ivec2 axis; // (1, 0) or (0, 1)
uniform int row;
uniform float imaginarySign;

out vec4 product;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 pair = texelFetch(values, min(here, textureSize(values, 0) - 1), 0);
    vec2 factor = texelFetch(table, ivec2(here.x * axis.x + here.y * axis.y, row), 0).xy;
    product = times(pair * vec2(1.0, imaginarySign).xyxy, factor);
}
