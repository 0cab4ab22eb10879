#version 330 core
// The values that are compared, as the moments of one pixel.

#include "common/stored.glsl"

uniform int compared; // channels
uniform float offset, gain;

out vec4 moments;

void main()
{
    vec3 colour = (storedAt(ivec2(gl_FragCoord.xy)) - offset) * gain;
    float grey = channels > 2 ? dot(colour, vec3(0.299, 0.587, 0.114)) : colour.r;
    moments = vec4(compared > 1 ? colour : vec3(grey, 0.0, 0.0), 0.0);
}
