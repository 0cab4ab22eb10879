#version 330 core
// A cell's colour, and the probability of the object that the colour gives.

#include "cut/mixtures.glsl"

uniform sampler2D colours;

out vec4 features;

void main()
{
    vec3 colour = texelFetch(colours, ivec2(gl_FragCoord.xy), 0).rgb;
    features = vec4(colour, 1.0 / (1.0 + exp(colourOdds(colour))));
}
