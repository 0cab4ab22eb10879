#version 330 core
// One channel of a group of 2x2 tiles, each less its mean. A tile that does not exist is zeros.

#include "match/clamped.glsl"

uniform sampler2D values, tiles;
uniform ivec2 tileSide, tileStep;
uniform int channel;

out vec4 group;

float centred(ivec2 tile, ivec2 pixel)
{
    vec4 colour = clamped(values, tile * tileStep + pixel) - clamped(tiles, tile);
    return all(lessThan(tile, textureSize(tiles, 0))) ? colour[channel] : 0.0;
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 first = 2 * (here / tileSide), pixel = here % tileSide;
    group = vec4(centred(first, pixel), centred(first + ivec2(1, 0), pixel),
                 centred(first + ivec2(0, 1), pixel), centred(first + 1, pixel));
}
