#version 330 core
// The least and the greatest value of one layer, over the nodes that are not empty.

#include "saliency/nodes.glsl"

uniform sampler2DArray values, superpixels;

layout(location = 0) out vec4 range[2];

void main()
{
    ivec2 size = textureSize(values, 0).xy;
    vec4 low = vec4(1e30), high = vec4(-1e30);
    for (ivec2 node = ivec2(0); node.y < size.y; node = nextNode(node, size)) {
        vec4 value = nodeValue(values, node, int(gl_FragCoord.x));
        if (nodeValue(superpixels, node, 0).w > 0.0) {
            low = min(low, value);
            high = max(high, value);
        }
    }
    range[0] = low;
    range[1] = high;
}
