#version 330 core
// Each node's share of the energy. The terms stay apart, and the largest is split so that its
// constant part sums exactly: the stop rule looks at small differences.

#include "saliency/nodes.glsl"
#include "saliency/edges.glsl"

uniform sampler2DArray features;
uniform float huber, fidelity, push, delta;

out vec4 terms; // the last is the count of nodes

void main()
{
    ivec2 here = ownNode();
    vec2 own = nodeValue(u, here, 0).xy;
    float squared = 0.0;
    for (int group = 0; group < GROUPS; group++) {
        vec4 slopes = gradient(here, group, own.x);
        squared += dot(slopes, slopes);
    }
    float size = sqrt(squared);
    terms = nodeValue(features, here, 0).w *
            vec4(size < huber ? squared / (2.0 * huber) : size - huber / 2.0,
                 fidelity / 2.0 * (own.x - own.y) * (own.x - own.y),
                 push / 2.0 * delta * own.x * (2.0 - delta * own.x), 1.0);
}
