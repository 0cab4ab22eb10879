#version 330 core
// Two channels less their means, as complex numbers.

uniform sampler2DArray samples;
uniform sampler2D sums;
uniform int first; // channel: 0 or 2

out vec4 pair;

void main()
{
    vec2 size = vec2(textureSize(samples, 0).xy);
    vec4 centred = texelFetch(samples, ivec3(gl_FragCoord.xy, 0), 0) -
                   texelFetch(sums, ivec2(0), 0) / (size.x * size.y);
    pair = vec4(first == 0 ? centred.rg : centred.ba, 0.0, 0.0).xzyw;
}
