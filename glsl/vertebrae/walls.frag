#version 330 core
// The gradient across a strip, averaged along it, for every few rows.

#include "common/near.glsl"
#include "vertebrae/sizes.glsl"

uniform sampler2D values;

out float wall;

void main()
{
    wall = 0.0;
    for (int n = -STRIP_WINDOW; n <= STRIP_WINDOW; n++)
        wall += near(values, ivec2(0, (WALL_STRIDE - 1) * here().y + n)).x;
    wall /= float(2 * STRIP_WINDOW + 1);
}
