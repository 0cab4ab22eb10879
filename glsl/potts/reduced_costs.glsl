// A label's cost plus what its duals add, for passes whose ring has the duals; and the primal step.

#include "potts/costs.glsl"
#include "potts/convex.glsl"

const float LEAST_SITE_WEIGHT = 1e-3;
const int SIMPLEX_ROUNDS = 5;

uniform usampler2DArray shares;
uniform float beta;
uniform float siteWeight; // the usual sum of a site's weights

// Of both labels of a pair. One that is beyond the last costs too much to get a share.
mat2x4 reducedCosts(Colours y, Weights edges, ivec2 quad, int pair)
{
    mat2x4 weighted = mat2x4(0.0);
    ivec4 plain[2] = ivec4[](ivec4(0), ivec4(0));
    for (int e = 0; e < EDGES; e++) {
        uvec4 leaving = texelFetch(own, ivec3(quad, EDGES * pair + e), 0);
        uvec4 arriving = fetchNeighbours(quad, EDGES * pair + e, 2 * e + 1);
        for (int odd = 0; odd < 2; odd++) {
            plain[odd] += signedHalf(leaving, odd) - signedHalf(arriving, odd);
            weighted[odd] += edges.to[2 * e] * vec4(signedHalf(leaving, odd)) -
                             edges.to[2 * e + 1] * vec4(signedHalf(arriving, odd));
        }
    }
    mat2x4 reduced;
    for (int odd = 0; odd < 2; odd++)
        reduced[odd] = labelCost(y, quad, 2 * pair + odd) +
                       beta / 2.0 / float(dualOne) *
                           (WEIGHTED == 1 || EDGES == 3 ? weighted[odd] : vec4(plain[odd]));
    reduced[1] = 2 * pair + 1 < CLASSES ? reduced[1] : vec4(1e30);
    return reduced;
}

vec4 stepLengths(Weights edges)
{
    vec4 sum = vec4(0.0);
    for (int n = 0; n < NEIGHBOUR_COUNT; n++)
        sum += edges.to[n];
    return float(dualOne) / float(EXTRAPOLATED_ONE) / beta / max(sum, LEAST_SITE_WEIGHT * siteWeight);
}

// A pair's shares after a step down their reduced costs, before they go back onto the simplex.
mat2x4 descend(Colours y, Weights edges, ivec2 quad, int pair)
{
    uvec4 old = texelFetch(shares, ivec3(quad, 2 * pair), 0);
    mat2x4 values = reducedCosts(y, edges, quad, pair);
    for (int odd = 0; odd < 2; odd++)
        values[odd] = vec4(unsignedHalf(old, odd)) * (1.0 / SHARE_ONE) - stepLengths(edges) * values[odd];
    return values;
}

// The level above which the values' excesses add up to 1, by Newton's method from below.
vec4 simplexLevel(vec4 values[2 * PAIRS])
{
    vec4 level = values[0];
    for (int k = 1; k < CLASSES; k++)
        level = max(level, values[k]);
    level -= 1.0;
    for (int turn = 0; turn < min(CLASSES - 1, SIMPLEX_ROUNDS); turn++) {
        vec4 excess = vec4(0.0), count = vec4(0.0);
        for (int k = 0; k < CLASSES; k++) {
            excess += max(values[k] - level, 0.0);
            count += vec4(greaterThan(values[k], level));
        }
        level += (excess - 1.0) / max(count, 1.0);
    }
    return level;
}
