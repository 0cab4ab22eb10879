#version 330 core
// A pixel that failed the check takes the farther of the nearest ones in its row that passed.

#include "stereo/model.glsl"

uniform sampler2D disparity, failed;

out float filled;

const float NONE = 1e9;

float nearestPassed(ivec2 pixel, int direction)
{
    int reach = min(direction < 0 ? pixel.x : textureSize(failed, 0).x - 1 - pixel.x, FILL_REACH);
    for (int i = 0; i <= reach; i++, pixel.x += direction)
        if (texelFetch(failed, pixel, 0).r == 0.0)
            return texelFetch(disparity, pixel, 0).r;
    return NONE;
}

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float farther = min(nearestPassed(pixel, -1), nearestPassed(pixel, 1));
    filled = farther < NONE ? farther : texelFetch(disparity, pixel, 0).r;
}
