#version 330 core
// One pass of a sweep along the rows or the columns. A straight path costs the difference of two
// prefix sums, so passes whose jumps grow by RADIX do what a serial sweep both ways does.

#include "common/near.glsl"

const int RADIX = 4;

uniform sampler2D last, sums;
uniform ivec2 jump;

out vec4 distances;

void main()
{
    vec2 axis = vec2(sign(jump));
    vec2 own = near(sums, ivec2(0)).xy;
    distances = near(last, ivec2(0));
    for (int i = 1 - RADIX; i < RADIX; i++)
        if (i != 0)
            distances = min(distances, near(last, i * jump) + abs(dot(near(sums, i * jump).xy - own, axis)));
}
