#version 330 core
// Merges the moments of parts of one size, and any earlier ones. Moments are the channels' means,
// and then the sum of squares about them. Equal pixels give exactly 0.

#include "match/clamped.glsl"

uniform sampler2D parts, earlier;
uniform ivec2 offsets[128];
uniform int count;
uniform ivec2 stride;
uniform float partPixels, earlierPixels;

out vec4 moments;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 first = clamped(parts, here * stride + offsets[0]);
    vec3 sum = vec3(0.0);
    float between = 0.0, within = first.a;
    for (int i = 1; i < count; i++) {
        vec4 part = clamped(parts, here * stride + offsets[i]);
        vec3 gap = part.rgb - first.rgb;
        sum += gap;
        between += dot(gap, gap);
        within += part.a;
    }
    vec3 shift = sum / float(count);
    moments = vec4(first.rgb + shift, within + partPixels * max(between - dot(sum, shift), 0.0));
    if (earlierPixels > 0.0) {
        vec4 before = clamped(earlier, here);
        vec3 gap = moments.rgb - before.rgb;
        float share = partPixels * float(count) / (partPixels * float(count) + earlierPixels);
        moments = before + vec4(share * gap, moments.a + share * earlierPixels * dot(gap, gap));
    }
}
