#version 330 core
// The paper's preconditioner: z = r / the Laplacian's diagonal.

#include "laplace/grid.glsl"

uniform sampler2DArray state; // x and r

out vec4 z;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    Edges edges = edgesAt(here);
    vec2 diagonal = edges.above + edges.across.xy + edges.across.yz + edges.below;
#ifdef GROUND
    diagonal += groundAt(here);
#endif
    z = texelFetch(state, ivec3(here, 1), 0) / max(diagonal.xxyy, leastWeight);
}
