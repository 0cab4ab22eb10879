#version 330 core
// The weighted median of five disparities along an axis. A sample weighs more the nearer its colour
// is to the middle pixel's.

#include "common/near.glsl"
#include "stereo/model.glsl"

uniform sampler2D disparity;
uniform usampler2D picture;
uniform ivec2 axis;

out float median;

void main()
{
    ivec3 middle = colourAt(picture, here());
    float values[5];
    int weights[5];
    for (int i = 0; i < 5; i++) {
        ivec2 offset = (i - 2) * MEDIAN_STRIDE * axis;
        int contrast = largest(abs(colourAt(picture, here() + offset) - middle)) >> 2;
        values[i] = near(disparity, offset).r;
        weights[i] = max(MEDIAN_CONTRAST - contrast, 1);
    }
    median = 1e9;
    for (int i = 0; i < 5; i++) {
        int balance = 0;
        for (int j = 0; j < 5; j++)
            balance += values[j] <= values[i] ? weights[j] : -weights[j];
        median = balance >= 0 ? min(median, values[i]) : median;
    }
}
