#version 330 core
// Line art, with the winning colour in place of the paper, and of any transparency, under the ink.

#include "colorize/overlay.glsl"

uniform sampler2D palette;
// These are the fields of qd_ink.
uniform vec3 paper, lightSlope, lightCurve;
uniform vec2 drawingSize;
uniform float grain, pole, strength;

vec3 paperAt(ivec2 pixel)
{
    vec2 p = vec2(2 * pixel + 1) / drawingSize - 1.0;
    return min((dot(lightSlope, vec3(1.0, p)) + dot(lightCurve, p.xxy * p.xyy)) * paper, 1.0);
}

float largest(vec3 v)
{
    return max(v.r, max(v.g, v.b));
}

vec3 replacePaper(vec3 rgb, vec3 fill, vec3 under)
{
    if (largest(abs(rgb - under)) <= grain)
        return fill;
    vec3 room = abs(under - pole);
    float shade = largest((room - abs(rgb - pole)) / max(room, 0.25));
    float cover = strength > 0.0 ? clamp(shade / strength, 0.0, 1.0) : 1.0;
    return clamp(rgb + (1.0 - cover) * (fill - under), 0.0, 1.0);
}

bool paint(ivec2 pixel, inout vec4 rgba)
{
    vec3 tally = tallyAt(pixel);
    if (tally.y <= 0.0 || 1.0 - tally.x > tally.y + TIE)
        return false;
    vec3 fill = texelFetch(palette, ivec2(int(tally.z), 0), 0).rgb;
    vec3 inked = replacePaper(clamp(rgba.rgb, 0.0, 1.0), fill, paperAt(pixel));
    rgba = vec4(mix(fill, inked, rgba.a), 1.0);
    return true;
}
