// What the search proposes for a pixel.

#include "variational/cells.glsl"
#include "variational/flows.glsl"

uniform sampler2D forward, backward;

// The cell's match, if the patch where it ends points back within a pixel; or else `move`.
vec2 proposalOf(sampler2D matches, sampler2D returns, vec2 move)
{
    ivec2 cell = ivec2(gl_FragCoord.xy) / CELL;
    vec2 match = texelFetch(matches, cell, 0).xy;
    ivec2 end = max(cornerOf(cell, textureSize(flows, 0)) + PATCH / 2 + ivec2(match), 0) / CELL;
    vec2 miss = abs(match + texelFetch(returns, min(end, textureSize(returns, 0) - 1), 0).xy);
    return max(miss.x, miss.y) <= 1.0 ? match : move;
}

vec4 proposals(vec4 both)
{
    return vec4(proposalOf(forward, backward, both.xz), proposalOf(backward, forward, both.yw)).xzyw;
}
