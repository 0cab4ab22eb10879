#version 330 core
// Each site of a quad goes to its label, but for the share that each other label gets.

#include "potts/lattice.glsl"
#include "potts/convex.glsl"

uniform int other;

layout(location = 0) out uvec4 shares[LAYERS];

void main()
{
    uint quad = fetchQuad(labels, ivec2(gl_FragCoord.xy));
    int gain = int(SHARE_ONE) - CLASSES * other;
    for (int i = 0; i < LAYERS; i++) {
        ivec4 label = unpackQuad(quad) - (firstLayer + i) / 2 * 2;
        ivec4 pair[2];
        for (int odd = 0; odd < 2; odd++) {
            ivec4 share = other + gain * ivec4(equal(label, ivec4(odd)));
            pair[odd] = (i & 1) == 0 ? share : EXTRAPOLATED_ZERO + ((share + 4) >> 3);
        }
        shares[i] = uvec4(isPresent(quad)) * packPair(pair[0], pair[1]);
    }
}
