#version 330 core
// From the median's key back to its sample.

#include "filter/keys.glsl"

uniform usampler2D found;

out vec4 median;

void main()
{
    median = samplesOf(texelFetch(found, ivec2(gl_FragCoord.xy), 0));
}
