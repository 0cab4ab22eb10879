#version 330 core
// One round of the search for a patch's match, as in PatchMatch (Barnes, Shechtman, Finkelstein and
// Goldman, 2009) but with no random numbers. The first tries a lattice round where the flow points;
// nine neighbouring cells shift it so that together they try every second pixel. Later ones try the
// matches of the cells `jump` away. Each ends with the eight moves round its best.

#include "common/near.glsl"
#include "variational/cells.glsl"
#include "variational/flows.glsl"

const int LATTICE_RADIUS = 5, SPACING = 6;
const float NO_MATCH = 1048576.0;

uniform sampler2D own, other, earlier;
uniform int direction, jump;

out vec4 match; // right, down, and the sum of the bytes' differences

vec3 better(vec3 best, ivec2 corner, ivec2 move)
{
    ivec2 there = clamp(corner + move, ivec2(0), textureSize(other, 0) - PATCH);
    vec4 sums = vec4(0.0);
    for (int y = 0; y < PATCH; y += 4)
        for (int x = 0; x < PATCH; x++)
            sums += abs(texelFetch(own, corner + ivec2(x, y), 0) - texelFetch(other, there + ivec2(x, y), 0));
    float cost = floor(dot(sums, vec4(255.0)) + 0.5);
    return there == corner + move && cost < best.z ? vec3(move, cost) : best;
}

void main()
{
    ivec2 corner = cornerOf(here(), textureSize(own, 0));
    ivec2 start = ivec2(floor(moveAt(vec2(corner + PATCH / 2), direction) + 0.5));
    vec3 best = jump == 0 ? better(vec3(start, NO_MATCH), corner, start) : near(earlier, ivec2(0)).xyz;
    int radius = jump == 0 ? LATTICE_RADIUS : 1;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            best = better(best, corner, jump == 0 ? start + 2 * (here() % 3 - 1) + SPACING * ivec2(x, y)
                                                  : ivec2(near(earlier, jump * ivec2(x, y)).xy));
    ivec2 middle = ivec2(best.xy);
    for (int n = 0; n < 9; n++)
        best = better(best, corner, middle + ivec2(n % 3, n / 3) - 1);
    match = vec4(best, 0.0);
}
