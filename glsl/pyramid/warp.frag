#version 330 core
// Fetches the later frame where the flow points. Gives its mean with the earlier, and its difference.

#include "common/near.glsl"
#include "pyramid/bicubic.glsl"

const float OUTSIDE = 1e6; // as a difference, where the flow leaves the picture

uniform sampler2D before, after, flow;
uniform int margin; // of pixels that have no say

out vec2 warped;

void main()
{
    vec2 to = vec2(here()) + near(flow, ivec2(0)).xy;
    float later = bicubic(after, to);
    float earlier = near(before, ivec2(0)).r;
    vec2 middle = vec2(textureSize(after, 0) - 1) / 2.0;
    vec2 beyond = max(abs(to - middle), abs(vec2(here()) - middle)) - middle;
    bool isInside = max(beyond.x, beyond.y) < 0.5 - float(margin);
    warped = vec2((earlier + later) / 2.0, isInside ? later - earlier : OUTSIDE);
}
