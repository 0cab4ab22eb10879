#version 330 core
// The next level of the pyramid: the mean of each four pixels.

#include "stereo/model.glsl"

uniform usampler2D picture;

out uint colour;

void main()
{
    ivec3 sum = ivec3(2);
    for (int i = 0; i < 4; i++)
        sum += colourAt(picture, 2 * ivec2(gl_FragCoord.xy) + ivec2(i & 1, i >> 1));
    colour = packColour(sum >> 2);
}
