#version 330 core
// The primal step: along the divergence, against the slope of the other terms, and into [0, 1].

#include "saliency/nodes.glsl"
#include "saliency/edges.glsl"

// A list 1024 wide: for each node, where its entries begin and end; then the entries, each an
// edge's starting node, its place among that node's edges, and the bits of sqrt(weight).
uniform usampler2D incoming;
uniform sampler2DArray d;
uniform float primalStep, fidelity, push, delta;

out vec4 next;

uvec4 listed(int i)
{
    return texelFetch(incoming, ivec2(i & 1023, i >> 10), 0);
}

float divergenceAt(ivec2 node)
{
    float sum = 0.0;
    for (int group = 0; group < GROUPS; group++)
        sum += dot(rootsOf(node, group), nodeValue(d, node, group));
    ivec2 span = ivec2(listed(node.y * textureSize(u, 0).x + node.x).xy);
    for (int i = span.x; i < span.y; i++) {
        uvec4 edge = listed(i);
        vec4 lane = vec4(equal(uvec4(edge.z & 3u), uvec4(0, 1, 2, 3)));
        sum -= uintBitsToFloat(edge.w) * dot(lane, nodeValue(d, ivec2(edge.xy), int(edge.z >> 2)));
    }
    return sum;
}

void main()
{
    next = nodeValue(u, ownNode(), 0);
    float slope = fidelity * (next.x - next.y) + push * delta * (1.0 - delta * next.x);
    next.x = clamp(next.x + primalStep * (divergenceAt(ownNode()) - slope), 0.0, 1.0);
}
