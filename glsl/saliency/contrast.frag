#version 330 core
// The paper's control map, before scaling: contrast with the surroundings, times nearness to the
// centre.

#include "saliency/nodes.glsl"

uniform sampler2DArray features;
uniform float variance;

out vec4 control;

float nearness(vec2 offset)
{
    return exp(-dot(offset, offset) / (2.0 * variance));
}

void main()
{
    ivec2 size = textureSize(features, 0).xy;
    vec3 colour = nodeValue(features, ownNode(), 0).xyz;
    vec2 place = nodeValue(features, ownNode(), 1).xy;
    float contrast = 0.0;
    for (ivec2 node = ivec2(0); node.y < size.y; node = nextNode(node, size)) {
        vec4 other = nodeValue(features, node, 0);
        contrast += other.w * squaredLength(other.xyz - colour) *
                    nearness(nodeValue(features, node, 1).xy - place);
    }
    control = vec4(contrast * nearness(place - 0.5));
}
