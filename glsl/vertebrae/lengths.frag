#version 330 core
// Adds to each gradient the mean length of those above and below it.

#include "common/near.glsl"

uniform sampler2D values;
uniform int radius;

out vec4 gradient;

void main()
{
    float sum = 0.0;
    for (int n = -radius; n <= radius; n++)
        sum += near(values, ivec2(0, n)).z;
    gradient = vec4(near(values, ivec2(0)).xyz, sum / float(2 * radius + 1));
}
