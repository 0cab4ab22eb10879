#version 330 core
// The dual step: along the gradient, damped by Huber's term, and back into the unit ball.

#include "saliency/nodes.glsl"
#include "saliency/edges.glsl"

uniform sampler2DArray d;
uniform float dualStep, huber;

layout(location = 0) out vec4 next[GROUPS];

void main()
{
    ivec2 here = ownNode();
    float own = nodeValue(u, here, 0).x, squared = 0.0;
    vec4 moved[GROUPS];
    for (int group = 0; group < GROUPS; group++) {
        moved[group] = nodeValue(d, here, group) + dualStep * gradient(here, group, own);
        squared += dot(moved[group], moved[group]);
    }
    for (int group = 0; group < GROUPS; group++)
        next[group] = moved[group] / max(1.0 + dualStep * huber, sqrt(squared));
}
