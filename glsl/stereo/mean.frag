#version 330 core
// The mean of those of seven disparities along an axis that are within a pixel of the middle one.

#include "common/near.glsl"
#include "stereo/model.glsl"

uniform sampler2D disparity;
uniform ivec2 axis;

out float mean;

void main()
{
    float middle = near(disparity, ivec2(0)).r;
    vec2 sums = vec2(0.0);
    for (int i = -3; i <= 3; i++) {
        float difference = near(disparity, i * MEAN_STRIDE * axis).r - middle;
        if (abs(difference) <= 1.0)
            sums += vec2(difference, 1.0);
    }
    // No quotient lies near 0.49, so a GPU's rough division rounds as the CPU's does.
    mean = middle + floor(256.0 * sums.x / sums.y + 0.51) / 256.0;
}
