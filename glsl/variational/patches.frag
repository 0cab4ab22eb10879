#version 330 core
// A pixel's byte and the three below it, so that a patch takes 16 fetches.

#include "common/near.glsl"

uniform sampler2D bytes;

out vec4 column;

void main()
{
    column = vec4(near(bytes, ivec2(0, 0)).r, near(bytes, ivec2(0, 1)).r, near(bytes, ivec2(0, 2)).r,
                  near(bytes, ivec2(0, 3)).r);
}
