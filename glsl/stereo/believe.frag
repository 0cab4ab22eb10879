#version 330 core
// The costs for the sweep along columns: half the row's belief above its least, and a quarter of the
// matching cost.

#include "stereo/beliefs.glsl"

layout(location = 0) out uvec4 handed[2];

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Candidates beliefs = beliefsAt(pixel);
    Candidates own = fetchCandidates(costs, pixel, 0);
    int least = leastOf(beliefs);
    for (int i = 0; i < CANDIDATE_QUADS; i++)
        beliefs.quads[i] = min(((beliefs.quads[i] - least) >> 1) + (own.quads[i] >> 2), MOST_COST);
    handed[0] = packWindow(beliefs, 0);
    handed[1] = packWindow(beliefs, 1);
}
