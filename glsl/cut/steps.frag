#version 330 core
// The cost of stepping to a cell from the left, and from above.

#include "common/near.glsl"

uniform sampler2D last; // colours and probabilities
uniform vec3 terms;     // the length, the noise and the weight of the probability

out vec4 steps;

float stepFrom(ivec2 offset)
{
    vec4 change = near(last, offset) - near(last, ivec2(0));
    return terms.x + max(length(change.rgb) - terms.y, 0.0) + terms.z * abs(change.a);
}

void main()
{
    steps = vec4(stepFrom(ivec2(-1, 0)), stepFrom(ivec2(0, -1)), 0.0, 0.0);
}
