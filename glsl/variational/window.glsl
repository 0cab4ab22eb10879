// The mean gain along a line through the pixel.

#include "common/near.glsl"

uniform sampler2D gains;

vec2 meanGain(ivec2 along)
{
    vec2 sum = vec2(0.0);
    for (int n = -3; n <= 3; n++)
        sum += near(gains, n * along).xy;
    return sum / 7.0;
}
