#version 330 core
// The flow at twice the size, bilinearly, and so twice as long.

#include "common/near.glsl"

uniform sampler2D coarse;

out vec4 flow;

void main()
{
    ivec2 own = (here() >> 1) - here(), toward = 2 * (here() & 1) - 1;
    flow = (9.0 * near(coarse, own) + near(coarse, own + toward) +
            3.0 * (near(coarse, own + ivec2(toward.x, 0)) + near(coarse, own + ivec2(0, toward.y)))) / 8.0;
}
