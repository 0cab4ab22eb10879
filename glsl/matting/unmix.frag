#version 330 core
// The object's and the background's own colours: those of the neighbours that show them best, and
// then the least change with which they mix to the pixel's.

#include "matting/band.glsl"

const float OWN_WEIGHT = 0.05;

uniform sampler2DArray alphas, sides;
uniform sampler2D trimap;
uniform int firstSide; // the layer of the object's colour

layout(location = 0) out vec4 next[2];

mat2x3 sidesAt(ivec2 texel)
{
    return mat2x3(texelFetch(sides, ivec3(texel, firstSide), 0).rgb,
                  texelFetch(sides, ivec3(texel, firstSide + 1), 0).rgb);
}

vec2 sharesAt(ivec2 texel)
{
    float alpha = texelFetch(alphas, ivec3(texel, 1), 0).x;
    return vec2(alpha, 1.0 - alpha);
}

void main()
{
    Entry entry = ownEntry();
    ivec2 here = ivec2(gl_FragCoord.xy);
    bool isInRow = entry.pixel.x > 0 && entry.pixel.x + 1 < textureSize(trimap, 0).x;
    bool hasNeighbours = entry.hasWindow || (isUnknown(entry.value) && isInRow);
    mat2x3 sums = OWN_WEIGHT * sidesAt(here);
    vec2 weights = vec2(OWN_WEIGHT);
    for (int n = 0; n < 9; n++) {
        vec2 shares = float(hasNeighbours) * sharesAt(neighbour(entry, n));
        mat2x3 colours = sidesAt(neighbour(entry, n));
        sums += mat2x3(shares.x * shares.x * colours[0], shares.y * shares.y * colours[1]);
        weights += shares * shares;
    }
    mat2x3 means = mat2x3(sums[0] / weights.x, sums[1] / weights.y);
    vec2 shares = sharesAt(here);
    vec3 error = (texelFetch(alphas, ivec3(here, 0), 0).rgb - means * shares) / dot(shares, shares);
    next = vec4[](vec4(means[0] + shares.x * error, shares.x), vec4(means[1] + shares.y * error, 0.0));
}
