#version 330 core
// Line art, with the winning colour in place of the paper, and of any transparency, under the ink.

#include "colorize/overlay.glsl"

uniform sampler2D palette;
uniform vec3 paper;
uniform float darkness; // of full ink; 0 if the lines are all in alpha

float inkCover(vec3 rgb)
{
    vec3 light = rgb / paper;
    float shade = 1.0 - min(light.r, min(light.g, light.b));
    return darkness > 0.0 ? clamp(shade / darkness, 0.0, 1.0) : 1.0;
}

bool paint(ivec2 pixel, inout vec4 rgba)
{
    vec3 tally = tallyAt(pixel);
    if (tally.y <= 0.0 || 1.0 - tally.x > tally.y + TIE)
        return false;
    vec3 fill = texelFetch(palette, ivec2(int(tally.z), 0), 0).rgb;
    vec3 inked = clamp(rgba.rgb + (1.0 - inkCover(rgba.rgb)) * (fill - paper), 0.0, 1.0);
    rgba = vec4(mix(fill, inked, rgba.a), 1.0);
    return true;
}
