#version 330 core
// For each frame's pixel, whether the other frame shows it.

#include "variational/flows.glsl"

const float TOLERANCE = 3.0;

out vec2 visible;

void main()
{
    vec2 pixel = floor(gl_FragCoord.xy);
    visible = vec2(visibility(pixel, moveAt(pixel, 0), 0, TOLERANCE), visibility(pixel, moveAt(pixel, 1), 1, TOLERANCE));
}
