#version 330 core
// As gather.frag, from the lattice's own textures.

#include "potts/lattice.glsl"
#include "potts/samples.glsl"

uniform usampler2D places;
uniform usampler2D labels0, labels1, labels2, labels3;
uniform usampler2DArray samples0, samples1, samples2, samples3;

out vec4 site;

vec4 siteIn(usampler2D plane, usampler2DArray samples, ivec2 at)
{
    Colours y = quadColours(fetchOctet(samples, ivec2(at.x >> 3, at.y)), at.x >> 2);
    int i = at.x & 3;
    return vec4(y.of[0][i], CHANNELS == 3 ? vec2(y.of[1 % ROOM][i], y.of[2 % ROOM][i]) : vec2(0.0),
                isPresent(fetchQuad(plane, ivec2(at.x >> 2, at.y)))[i]);
}

void main()
{
    ivec2 pixel = ivec2(texelFetch(places, ivec2(gl_FragCoord.xy), 0).xy);
    ivec2 at = pixel >> 1;
    bvec2 odd = bvec2(pixel & 1);
    vec4 evenRow = odd.x ? siteIn(labels1, samples1, at) : siteIn(labels0, samples0, at);
    vec4 oddRow = odd.x ? siteIn(labels3, samples3, at) : siteIn(labels2, samples2, at);
    site = (odd.y ? oddRow : evenRow) / 65535.0;
}
