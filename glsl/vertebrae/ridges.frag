#version 330 core
// The weaker side of the best bright band round a pixel, and of the best dark one; and the bars.

#include "common/near.glsl"
#include "vertebrae/sizes.glsl"

uniform sampler2D values;

out vec2 scores;

vec3 side(int offset)
{
    bool isInside = within(values, here() + ivec2(offset, 0), 0);
    return isInside ? near(values, ivec2(offset, 0)).xyz : vec3(0.0);
}

float largest(vec3 leans)
{
    return max(leans.x, max(leans.y, leans.z));
}

void main()
{
    scores = vec2(-2.0);
    for (int reach = RIDGE_NARROWEST; reach <= RIDGE_WIDEST; reach++) {
        vec3 left = side(-reach);
        vec3 right = side(reach);
        scores = max(scores, vec2(largest(min(left, -right)), largest(min(-left, right))));
    }
    scores += BAR_WEIGHT * near(values, ivec2(0)).w;
}
