#version 330 core
// Scales the nodes' values from 0 to 1. An empty node gets 0.

#include "saliency/nodes.glsl"

uniform sampler2DArray values, range, superpixels;

out vec4 scaled;

void main()
{
    bool present = nodeValue(superpixels, ownNode(), 0).w > 0.0;
    scaled = present ? normalised(nodeValue(values, ownNode(), 0), range, 0) : vec4(0.0);
}
