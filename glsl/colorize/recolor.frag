#version 330 core
// A colour photo, with the strokes' chroma where their share is large.

#include "colorize/overlay.glsl"
#include "colorize/yiq.glsl"

uniform vec2 meanChroma; // of the coloured strokes; the second round solves for the rest

// Gives up chroma until the colour fits in RGB. Clipping would shift its hue and its luma.
vec3 fitToRgb(float luma, vec2 chroma)
{
    vec3 tint = YIQ_TO_RGB * vec3(0.0, chroma);
    float above = max(max(tint.r, tint.g), max(tint.b, 1e-6));
    float below = max(max(-tint.r, -tint.g), max(-tint.b, 1e-6));
    return luma + clamp(min((1.0 - luma) / above, luma / below), 0.0, 1.0) * tint;
}

bool paint(ivec2 pixel, inout vec4 rgba)
{
    vec2 solution = solutionAt(pixel);
    float share = roundsDone > 0 ? texelFetch(tallies, pixel, 0).x : solution.x;
    if (share <= 0.25)
        return false;
    vec2 chroma = meanChroma + (roundsDone > 0 ? solution / share : vec2(0.0));
    vec3 painted = fitToRgb(dot(rgba.rgb, vec3(0.299, 0.587, 0.114)), chroma);
    rgba.rgb = mix(rgba.rgb, painted, smoothstep(0.25, 0.65, share));
    return true;
}
