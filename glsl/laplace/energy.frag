#version 330 core
// A pair's share of the energy: its edges to the right and downwards.

#include "laplace/grid.glsl"

uniform sampler2DArray state; // x and r

out vec4 energy;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    Edges edges = edgesAt(here);
    vec4 own = texelFetch(state, ivec3(here, 0), 0);
    vec4 right = texelFetch(state, ivec3(clampToGrid(here + ivec2(1, 0)), 0), 0);
    vec4 across = own - vec4(own.zw, right.xy);
    vec4 down = own - texelFetch(state, ivec3(clampToGrid(here + ivec2(0, 1)), 0), 0);
    energy = edges.across.yyzz * across * across + edges.below.xxyy * down * down;
#ifdef GROUND
    energy += groundAt(here).xxyy * own * own;
#endif
}
