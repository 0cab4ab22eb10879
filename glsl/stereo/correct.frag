#version 330 core
// Sums the terms of residuals.frag over a window, along one axis. Along the second, it takes the
// step, which is under half a pixel.

#include "common/near.glsl"
#include "stereo/model.glsl"

uniform sampler2D terms, disparity;
uniform ivec2 axis;
uniform int first, count;

out vec2 result;

void main()
{
    result = vec2(0.0);
    for (int i = -FIT_RADIUS; i <= FIT_RADIUS; i++)
        result += near(terms, i * axis).xy;
    if (axis.y != 0)
        return;
    ivec2 sums = ivec2(result) + ivec2(0, FIT_DAMPING);
    int steps = (512 * sums.x + 257 * sums.y) / (2 * sums.y) - 128;
    result.x = clamp(near(disparity, ivec2(0)).r + float(steps) / 256.0, float(first), float(first + count - 1));
}
