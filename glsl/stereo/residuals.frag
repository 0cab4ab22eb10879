#version 330 core
// A pixel's terms of a Gauss-Newton step on the two gradients. The step is the sum of residual times
// slope, over the sum of the squared slope. Twice the squared residual joins that denominator, so
// that noise and wrong matches hold the step back. Residuals are in quarters, and slopes in halves.

#include "stereo/model.glsl"

uniform usampler2D own, other; // features
uniform sampler2D disparity, failed;

out vec2 terms; // numerator and denominator: whole numbers

ivec2 gradientAt(usampler2D features, int x)
{
    int inside = clamp(x, 0, textureSize(features, 0).x - 1);
    return unpackBytes(texelFetch(features, ivec2(inside, gl_FragCoord.y), 0).y).xy;
}

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int last = textureSize(own, 0).x - 1;
    int steps = int(256.0 * texelFetch(disparity, pixel, 0).r);
    int match = pixel.x - (steps >> 8);
    ivec2 at = gradientAt(other, match);
    ivec2 gap = 256 * (gradientAt(own, pixel.x) - at) - (steps & 255) * (gradientAt(other, match - 1) - at);
    vec2 residual = vec2(clamp((gap + 32) >> 6, -127, 127));
    vec2 slope = vec2(clamp(gradientAt(own, pixel.x - 1) - gradientAt(own, pixel.x + 1), -63, 63));
    bool counts = texelFetch(failed, pixel, 0).r == 0.0 && pixel.x > 0 && pixel.x < last && match > 0 && match <= last;
    terms = counts ? vec2(dot(residual, slope), 2.0 * dot(slope, slope) + dot(residual, residual)) : vec2(0.0);
}
