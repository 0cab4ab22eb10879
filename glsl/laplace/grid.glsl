// The grid in textures. A texel holds two pixels side by side: in a vector, two channels of each.
//
// No matrix is stored. The weights come from the guide, which has, as src/solvers/laplace/grid.h
// defines it, the pixel to the left of the pair, the pair, and the pixel to its right. With
// OWN_WEIGHTS they are read from a texture instead.

uniform sampler2D guide;
uniform float beta, leastWeight;

// The weights of the edges of a pair of pixels.
struct Edges {
    vec3 across;      // left of the pair, inside it, right of it
    vec2 above, below;
    vec4 unknown;     // 1 where a vector's value is an unknown; 0 at marks and padding
};

// Beyond the border this repeats the edge, where no weight reaches.
ivec2 clampToGrid(ivec2 texel)
{
    return clamp(texel, ivec2(0), textureSize(guide, 0) - 1);
}

#ifdef OWN_WEIGHTS
uniform sampler2D ownWeights; // of the pair's edges to the right, and downwards

Edges edgesAt(ivec2 here)
{
    vec4 own = texelFetch(ownWeights, here, 0);
    float left = texelFetch(ownWeights, clampToGrid(here - ivec2(1, 0)), 0).y * float(here.x > 0);
    vec2 above = texelFetch(ownWeights, clampToGrid(here - ivec2(0, 1)), 0).zw * float(here.y > 0);
    return Edges(vec3(left, own.xy), above, own.zw,
                 vec4(greaterThan(texelFetch(guide, here, 0).yyzz, vec4(0.0))));
}
#else
vec4 weights(vec4 a, vec4 b)
{
    vec4 joined = vec4(notEqual(a * b, vec4(0.0)));
    return joined * max(exp(max(-beta * abs(abs(a) - abs(b)), -80.0)), leastWeight);
}

Edges edgesAt(ivec2 here)
{
    vec4 row = texelFetch(guide, here, 0);
    vec2 above = texelFetch(guide, clampToGrid(here - ivec2(0, 1)), 0).yz * float(here.y > 0);
    vec2 below = texelFetch(guide, clampToGrid(here + ivec2(0, 1)), 0).yz *
                 float(here.y + 1 < textureSize(guide, 0).y);
    vec4 vertical = weights(row.yzyz, vec4(above, below));
    return Edges(weights(row, row.yzww).xyz, vertical.xy, vertical.zw,
                 vec4(greaterThan(row.yyzz, vec4(0.0))));
}
#endif

// The weights of the pair's edges to the value 0.
#ifdef GROUND
uniform sampler2D ground;

vec2 groundAt(ivec2 here)
{
    return texelFetch(ground, here, 0).xy;
}
#endif

// The Laplacian of the first layer of a vector texture, on the unknowns. It is a sum of weighted
// differences: the diagonal times the pixel, less its neighbours, would cancel badly.
vec4 laplacian(sampler2DArray vector, ivec2 here)
{
    Edges edges = edgesAt(here);
    vec4 own = texelFetch(vector, ivec3(here, 0), 0);
    vec4 left = texelFetch(vector, ivec3(clampToGrid(here - ivec2(1, 0)), 0), 0);
    vec4 right = texelFetch(vector, ivec3(clampToGrid(here + ivec2(1, 0)), 0), 0);
    vec4 above = texelFetch(vector, ivec3(clampToGrid(here - ivec2(0, 1)), 0), 0);
    vec4 below = texelFetch(vector, ivec3(clampToGrid(here + ivec2(0, 1)), 0), 0);
    vec4 sum = edges.above.xxyy * (own - above) +
               edges.across.xxyy * (own - vec4(left.zw, own.xy)) +
               edges.across.yyzz * (own - vec4(own.zw, right.xy)) +
               edges.below.xxyy * (own - below);
#ifdef GROUND
    sum += groundAt(here).xxyy * own;
#endif
    return edges.unknown * sum;
}
