#version 330 core
// One step of an unknown pixel's alpha, toward what the lines of its nine windows make of its colour.

#include "matting/band.glsl"

uniform sampler2DArray alphas; // the colour and the step's start; alpha, its sampled value, its trust, epsilon
uniform sampler2D lines;
uniform float momentum;

layout(location = 0) out vec4 next[2];

void main()
{
    Entry entry = ownEntry();
    vec4 own = texelFetch(alphas, ivec3(gl_FragCoord.xy, 0), 0);
    vec4 terms = texelFetch(alphas, ivec3(gl_FragCoord.xy, 1), 0);
    vec4 sum = vec4(0.0);
    for (int n = 0; n < 9; n++)
        sum += texelFetch(lines, neighbour(entry, n), 0);
    float windows = float(entry.windows);
    float gradient = windows * own.a - dot(sum.rgb, own.rgb) - sum.a + terms.z * (own.a - terms.y);
    // The matting Laplacian's eigenvalues are at most 9.
    float alpha = isUnknown(entry.value) ? clamp(own.a - gradient / (9.0 + terms.z), 0.0, 1.0) : terms.x;
    next = vec4[](vec4(own.rgb, alpha + momentum * (alpha - terms.x)), vec4(alpha, terms.yzw));
}
