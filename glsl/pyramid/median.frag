#version 330 core
// The median of five in a line. The least and the greatest of any four cannot be it.

#include "common/near.glsl"

uniform sampler2D flow;
uniform ivec2 direction;

out vec4 median;

void main()
{
    vec4 a = near(flow, -2 * direction), b = near(flow, -direction);
    vec4 c = near(flow, direction), d = near(flow, 2 * direction);
    vec4 low = max(min(a, b), min(c, d)), high = min(max(a, b), max(c, d));
    median = max(min(low, high), min(max(low, high), near(flow, ivec2(0))));
}
