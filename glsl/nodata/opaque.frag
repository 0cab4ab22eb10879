#version 330 core
// The mask of where a result is opaque enough to count as data.

#include "common/image.glsl"

uniform float least;

out float hasData;

void main()
{
    hasData = float(imageAt(ivec2(gl_FragCoord.xy)).a >= least);
}
