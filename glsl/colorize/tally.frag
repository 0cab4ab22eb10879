#version 330 core
// Adds a round that has converged to the tallies.

#include "colorize/tally.glsl"

out vec4 tally;

void main()
{
    tally = vec4(tallyAt(ivec2(gl_FragCoord.xy)), 0.0);
}
