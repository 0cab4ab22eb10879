#version 330 core
// Takes a proposal where it fits clearly better than the flow, over a window.

#include "variational/proposal.glsl"
#include "variational/window.glsl"

const float LEAST_GAIN = 0.15;

out vec4 adopted;

void main()
{
    vec4 both = near(flows, ivec2(0));
    adopted = mix(both, proposals(both), greaterThan(meanGain(ivec2(0, 1)), vec2(LEAST_GAIN)).xyxy);
}
