#version 330 core
// Each node's nearest neighbours, nearest first. A tie goes to the lower number. Edges that are
// left over end at the node itself, and have no weight.

#include "saliency/nodes.glsl"

const int GROUPS = (NEIGHBOURS + 3) / 4;
const float FAR = 1e30;

uniform sampler2DArray features;
uniform float colourWeight, textureWeight, variance;

layout(location = 0) out uvec4 edges[2 * GROUPS];

vec4 nearest[GROUPS];
ivec4 ends[GROUPS];

// One step of an insertion sort, without branches. Groups go last to first, so that each still
// sees the old end of the one before.
void insert(float squared, int end)
{
    for (int group = GROUPS - 1; group >= 0; group--) {
        int earlier = max(group - 1, 0);
        vec4 shifted = vec4(group > 0 ? nearest[earlier].w : -1.0, nearest[group].xyz);
        ivec4 shiftedEnds = ivec4(ends[earlier].w, ends[group].xyz);
        for (int i = 0; i < 4; i++)
            ends[group][i] = squared < shifted[i] ? shiftedEnds[i]
                           : squared < nearest[group][i] ? end : ends[group][i];
        nearest[group] = min(nearest[group], max(shifted, squared));
    }
}

void main()
{
    ivec2 size = textureSize(features, 0).xy, here = ownNode();
    vec4 colour = nodeValue(features, here, 0);
    vec3 place = nodeValue(features, here, 1).xyz;
    int self = here.x | here.y << 16;
    for (int group = 0; group < GROUPS; group++) {
        nearest[group] = vec4(FAR);
        ends[group] = ivec4(self);
    }
    for (ivec2 node = ivec2(0); node.y < size.y; node = nextNode(node, size)) {
        vec4 other = nodeValue(features, node, 0);
        float squared = squaredLength(colourWeight * (other.xyz - colour.xyz)) +
            squaredLength(vec3(1.0, 1.0, textureWeight) * (nodeValue(features, node, 1).xyz - place));
        insert(node == here || colour.w * other.w == 0.0 ? FAR : squared, node.x | node.y << 16);
    }
    for (int group = 0; group < GROUPS; group++) {
        vec4 used = vec4(lessThan(4 * group + ivec4(0, 1, 2, 3), ivec4(NEIGHBOURS))) *
                    vec4(lessThan(nearest[group], vec4(FAR)));
        edges[2 * group] = uvec4(ends[group]);
        edges[2 * group + 1] = floatBitsToUint(used * exp(-used * nearest[group] / (4.0 * variance)));
    }
}
