#version 330 core
// The picture's samples as floats, with zeros for the channels that it lacks.

#include "common/stored.glsl"

out vec4 samples;

void main()
{
    vec3 colour = storedAt(ivec2(gl_FragCoord.xy));
    samples = vec4(colour.r, channels > 2 ? colour.gb : vec2(0.0), 0.0);
}
