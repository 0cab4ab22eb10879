#version 330 core
// Fetches the other frame where each flow points. Gives its mean with the pixel, and the change.

#include "common/near.glsl"
#include "pyramid/bicubic.glsl"

uniform sampler2D first, second, flows;

out vec4 warped;

void main()
{
    vec4 to = vec4(here().xxyy) + near(flows, ivec2(0));
    vec2 own = vec2(near(first, ivec2(0)).r, near(second, ivec2(0)).r);
    vec2 other = vec2(bicubic(second, to.xz), bicubic(first, to.yw));
    warped = vec4((other + own) / 2.0, other - own);
}
