#version 330 core
// Puts two channels' sums back, at frequency 0.

uniform sampler2D plane, sums;
uniform int first; // channel: 0 or 2

out vec4 pair;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 totals = texelFetch(sums, ivec2(0), 0);
    pair = here == ivec2(0) ? vec4(first == 0 ? totals.rg : totals.ba, 0.0, 0.0).xzyw
                            : texelFetch(plane, here, 0);
}
