#version 330 core
// One direction's flow.

#include "variational/flows.glsl"

uniform int direction;

out vec2 field;

void main()
{
    field = movesOf(texelFetch(flows, ivec2(gl_FragCoord.xy), 0), direction);
}
