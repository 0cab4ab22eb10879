#version 330 core
// The mean of one part of a row. Rows become columns, so a second pass shrinks the other way.

#include "describe/parts.glsl"

uniform sampler2D lines;
uniform int parts;

out float mean;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.yx);
    int count = textureSize(lines, 0).x;
    ivec2 span = spanOfPart(count, at.x, parts);
    mean = 0.0;
    for (int x = span.x; x <= span.y; x++)
        mean += weightInPart(x, count, at.x, parts) * texelFetch(lines, ivec2(x, at.y), 0).r;
}
