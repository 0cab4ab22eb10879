#version 330 core
// The Mahalanobis distance of each node's looks from each of the four strips.

#include "saliency/nodes.glsl"

uniform sampler2DArray superpixels, strips;

out vec4 unlikeness;

vec4 partOf(int strip, int layer)
{
    return nodeValue(strips, ivec2(strip, 0), layer);
}

void main()
{
    vec4 looks = looksOf(superpixels, ownNode());
    for (int strip = 0; strip < 4; strip++) {
        vec4 offset = looks - partOf(strip, 0);
        mat4 inverted = mat4(partOf(strip, 1), partOf(strip, 2), partOf(strip, 3), partOf(strip, 4));
        unlikeness[strip] = sqrt(max(dot(offset, inverted * offset), 0.0));
    }
}
