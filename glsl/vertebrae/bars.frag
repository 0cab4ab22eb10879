#version 330 core
// Adds to each gradient how strong a thin line is that runs across the narrowest ridge.

#include "common/near.glsl"
#include "vertebrae/sizes.glsl"

uniform sampler2D values;

out vec4 gradient;

void main()
{
    float sum = 0.0;
    for (int n = -RIDGE_NARROWEST; n <= RIDGE_NARROWEST; n++)
        sum += near(values, ivec2(n, 1)).y - near(values, ivec2(n, -1)).y;
    gradient = vec4(near(values, ivec2(0)).xy, abs(sum) / float(2 * RIDGE_NARROWEST + 1), 0.0);
}
