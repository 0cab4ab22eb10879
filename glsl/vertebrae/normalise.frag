#version 330 core
// The gradient over the mean length nearby, so that a faint edge counts as much as a strong one. Its
// own length keeps the result under 2, and the constant keeps a flat area at 0.

#include "common/near.glsl"

uniform sampler2D values;
uniform int radius;

out vec2 gradient;

void main()
{
    float sum = 0.0;
    for (int n = -radius; n <= radius; n++)
        sum += near(values, ivec2(n, 0)).w;
    vec4 own = near(values, ivec2(0));
    gradient = own.xy / (sum / float(2 * radius + 1) + 0.5 * own.z + 0.02);
}
