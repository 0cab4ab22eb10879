#version 330 core
// White where a flow leaves the picture, or the flow back misses its start. The tolerance is that
// of Sundaram, Brox and Keutzer (ECCV 2010).

#include "common/near.glsl"

uniform sampler2D forward, backward;

out float isHidden;

void main()
{
    vec2 move = near(forward, ivec2(0)).xy, end = floor(vec2(here()) + move + 0.5);
    vec2 kept = clamp(end, vec2(0.0), vec2(textureSize(forward, 0) - 1));
    vec2 back = texelFetch(backward, ivec2(kept), 0).xy, miss = move + back;
    isHidden = float(kept != end || dot(miss, miss) > 0.01 * (dot(move, move) + dot(back, back)) + 0.5);
}
