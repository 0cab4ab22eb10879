#version 330 core
// One pass of a scan: x is summed along the row, and y down the column.

#include "common/near.glsl"

const int RADIX = 4;

uniform sampler2D last;
uniform int jump;

out vec4 sums;

void main()
{
    sums = near(last, ivec2(0));
    for (int i = 1; i < RADIX; i++) {
        vec2 earlier = vec2(near(last, ivec2(-i * jump, 0)).x, near(last, ivec2(0, -i * jump)).y);
        sums.xy += earlier * vec2(greaterThanEqual(here(), ivec2(i * jump)));
    }
}
