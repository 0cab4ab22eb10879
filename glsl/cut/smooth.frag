#version 330 core
// A 3x3 blur, so that noise and fine texture add little to a path.

#include "common/near.glsl"

uniform sampler2D last;

out vec4 smoothed;

void main()
{
    smoothed = vec4(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            smoothed += (x == 0 ? 0.4 : 0.3) * (y == 0 ? 0.4 : 0.3) * near(last, ivec2(x, y));
}
