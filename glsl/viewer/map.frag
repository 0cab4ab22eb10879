#version 330 core
// A picture: as it is, stretched as the photo is, or with its own transparency. Or a field of
// motion. Or thin lines: on black, or on the dimmed photo.
// Or a confidence, as a colour on the dimmed photo where it is low.

#include "viewer/frame.glsl"

const vec3 LINE_COLOUR = vec3(0.45, 0.9, 1.0), DOUBT_COLOUR = vec3(1.0, 0.45, 0.1);

out vec4 pixel;

float valueAt(vec2 offset)
{
    return resultAt(offset).r;
}

void main()
{
    vec4 original = photoHere();
    // Four samples keep a line whole when the picture is shrunk.
    float line = sqrt((valueAt(vec2(-0.25)) + valueAt(vec2(0.25)) + valueAt(vec2(-0.25, 0.25)) +
                       valueAt(vec2(0.25, -0.25))) / 4.0);
    vec4 stored = resultAt(vec2(0.0));
    vec4 own = channels < 3 ? stored.rrrg : stored;
    vec3 colour = look == COLOURS ? own.rgb : stretch(own.rgb);
    if (look == DIMMED)
        colour = mix(0.55 * original.rgb, LINE_COLOUR, line);
    else if (!hasResult)
        colour = original.rgb;
    else if (look == DOUBT) // full at even odds; 0 is a pixel that has no class
        colour = mix(0.55 * original.rgb, DOUBT_COLOUR,
                     stored.r > 0.0 ? sqrt(clamp(2.0 - 2.0 * stored.r, 0.0, 1.0)) : 0.0);
    else if (look == LINES)
        colour = vec3(line);
    else if (look == FIELD) // grey at rest; more red for right, and more green for down
        colour = vec3(0.5 + 0.5 * stored.rg / (length(stored.rg) + 2.0), 0.5);
    else if (look == LAYER && channels % 2 == 0)
        colour = mix(chequerboard(), colour, own.a);
    pixel = compose(original, colour);
}
