#version 330 core
// Adds one channel to the conjugate of the correlation's transform.

#include "fft/complex.glsl"

uniform sampler2D spectra, templateSpectrum, earlier;
uniform int channel;

out vec4 sum;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec2 factor = texelFetch(templateSpectrum, here % textureSize(templateSpectrum, 0), 0).xy;
    sum = times(texelFetch(spectra, here, 0) * vec2(1.0, -1.0).xyxy, factor);
    if (channel > 0)
        sum += texelFetch(earlier, here, 0);
}
