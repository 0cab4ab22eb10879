// A node's outgoing edges, in groups of four.

const int GROUPS = (NEIGHBOURS + 3) / 4;

uniform usampler2DArray edges;
uniform sampler2DArray u;

vec4 rootsOf(ivec2 node, int group)
{
    return uintBitsToFloat(texelFetch(edges, ivec3(node, 2 * group + 1), 0));
}

// sqrt(w_pq) (u_q - u_p)
vec4 gradient(ivec2 node, int group, float own)
{
    ivec4 ends = ivec4(texelFetch(edges, ivec3(node, 2 * group), 0));
    vec4 others;
    for (int i = 0; i < 4; i++)
        others[i] = nodeValue(u, ivec2(ends[i] & 0xffff, ends[i] >> 16), 0).x;
    return rootsOf(node, group) * (others - own);
}
