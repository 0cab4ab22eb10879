#version 330 core
// The log magnitude, with frequency 0 in the middle and the largest as white.

uniform sampler2DArray magnitudes;
uniform sampler2D largest;

out float shade;

void main()
{
    ivec2 size = textureSize(magnitudes, 0).xy;
    ivec2 frequency = (ivec2(gl_FragCoord.xy) + (size + 1) / 2) % size;
    shade = log(1.0 + texelFetch(magnitudes, ivec3(frequency, 0), 0).r) /
            log(1.0 + max(texelFetch(largest, ivec2(0), 0).r, 1.0));
}
