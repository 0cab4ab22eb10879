#version 330 core
// A quad's first beliefs: certain of its labels, or even over the classes.

#include "segment/lattice.glsl"
#include "segment/beliefs.glsl"

uniform usampler2D labels;
uniform int certain;

layout(location = 0) out uvec4 beliefs[GROUPS];

uint belief(uint quad, int k)
{
    uint even = (255u / uint(CLASSES) * EACH_BYTE) & ~voidBytes(quad);
    return certain != 0 ? ~(differing(quad, uint(k) * EACH_BYTE) * 0xffu) : even;
}

void main()
{
    uint quad = fetchQuad(labels, ivec2(gl_FragCoord.xy));
    for (int g = 0; g < GROUPS; g++)
        beliefs[g] = uvec4(belief(quad, 4 * g), belief(quad, 4 * g + 1), belief(quad, 4 * g + 2),
                           belief(quad, 4 * g + 3));
}
