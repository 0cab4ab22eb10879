#version 330 core
// A cell's mean colour and the variance about it, from its columns.

#include "scene_change/tent.glsl"

uniform sampler2D columns;

out vec4 moments;

void main()
{
    ivec2 cell = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    for (int n = 0; n < 2 * SAMPLES; n++)
        sum += tent(n) * texelFetch(columns, ivec2(samplePlace(cell.x, n, textureSize(columns, 0).x), cell.y), 0);
    moments = vec4(sum.rgb, (sum.a - dot(sum.rgb, sum.rgb)) / 3.0);
}
