#version 330 core
// BIC's colours of 16 pixels in a row, a byte each: from 0 to 63, or 128 where there is no pixel to see.

#include "common/image.glsl"

uniform vec2 levels; // black and white

out uvec4 colours;

uint colourAt(int x)
{
    vec4 stored = imageNear(ivec2(x, gl_FragCoord.y));
    ivec3 bits = ivec3(min(4.0 * saturate((stored - levels.x) / (levels.y - levels.x)).rgb, 3.0));
    return x < textureSize(image, 0).x && stored.a > 0.0 ? uint(16 * bits.r + 4 * bits.g + bits.b) : 128u;
}

uint quadAt(int x)
{
    return colourAt(x) | colourAt(x + 1) << 8 | colourAt(x + 2) << 16 | colourAt(x + 3) << 24;
}

void main()
{
    int x = 16 * int(gl_FragCoord.x);
    colours = uvec4(quadAt(x), quadAt(x + 4), quadAt(x + 8), quadAt(x + 12));
}
