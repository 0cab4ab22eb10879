#version 330 core
// The first half of the window over which a proposal is judged.

#include "variational/window.glsl"

out vec2 mean;

void main()
{
    mean = meanGain(ivec2(1, 0));
}
