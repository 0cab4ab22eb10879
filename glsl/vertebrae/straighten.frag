#version 330 core
// A strip along a curve, in which bone is bright.

uniform sampler2D level;
uniform sampler2D rows; // each one's middle, and the way from one column to the next
uniform int middle;
uniform float polarity;

out float value;

float along(ivec2 pixel, float part)
{
    float left = texelFetch(level, pixel, 0).r;
    return left + part * (texelFetch(level, pixel + ivec2(1, 0), 0).r - left);
}

void main()
{
    ivec2 own = ivec2(gl_FragCoord.xy);
    ivec2 size = textureSize(level, 0);
    vec4 row = texelFetch(rows, ivec2(0, own.y), 0);
    vec2 place = clamp(row.xy + float(own.x - middle) * row.zw, vec2(0.0), vec2(size - 1));
    ivec2 corner = min(ivec2(place), size - 2);
    vec2 part = place - vec2(corner);
    float above = along(corner, part.x);
    value = polarity * (above + part.y * (along(corner + ivec2(0, 1), part.x) - above));
}
