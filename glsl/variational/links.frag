#version 330 core
// How far a pixel's flow is tied to its right and its lower neighbour's: less across an edge of
// the smoothed luma, and not at all across the border.

#include "common/near.glsl"

uniform sampler2D luma, detail;

out vec2 links;

float smoothed(ivec2 offset)
{
    return near(luma, offset).r - near(detail, offset).r;
}

void main()
{
    vec2 steps = vec2(smoothed(ivec2(1, 0)), smoothed(ivec2(0, 1))) - smoothed(ivec2(0));
    links = (0.05 + 0.95 * exp2(-0.115 * abs(steps))) * vec2(lessThan(here() + 1, textureSize(luma, 0)));
}
