#version 330 core
// The gradient and its length.

#include "common/near.glsl"

uniform sampler2D values;

out vec4 gradient;

float change(ivec2 way)
{
    return near(values, way).r - near(values, -way).r;
}

void main()
{
    float falling = change(ivec2(1, 1));
    float rising = change(ivec2(1, -1));
    vec2 slope = vec2(falling + rising + 2.0 * change(ivec2(1, 0)),
                      falling - rising + 2.0 * change(ivec2(0, 1))) / 8.0;
    gradient = vec4(slope, length(slope), 0.0);
}
