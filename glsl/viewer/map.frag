#version 330 core
// A map from 0 to 1: in grey, or as the photo's opacity. Or thin lines: on black, or on the photo,
// which is dimmed for them. Or a picture in colour: as it is, or stretched as the photo is.

#include "viewer/frame.glsl"

const int GREY = 0, CUTOUT = 1, DIMMED = 2, LINES = 3, COLOURS = 4, PHOTO = 5;
const vec3 LINE_COLOUR = vec3(0.45, 0.9, 1.0);

uniform sampler2D result;

out vec4 pixel;

vec3 colourAt(vec2 offset)
{
    return hasResult ? texelFetch(result, texelAt(offset, textureSize(result, 0)), 0).rgb : vec3(0.0);
}

float valueAt(vec2 offset)
{
    return colourAt(offset).r;
}

void main()
{
    vec4 original = photoHere();
    // Four samples keep a line whole when the picture is shrunk.
    float line = sqrt((valueAt(vec2(-0.25)) + valueAt(vec2(0.25)) + valueAt(vec2(-0.25, 0.25)) +
                       valueAt(vec2(0.25, -0.25))) / 4.0);
    vec3 colour = original.rgb;
    if (look == DIMMED)
        colour = mix(0.55 * colour, LINE_COLOUR, line);
    else if (hasResult && look == CUTOUT)
        colour = mix(chequerboard(), colour, valueAt(vec2(0.0)));
    else if (hasResult && look >= COLOURS)
        colour = look == PHOTO ? stretch(colourAt(vec2(0.0))) : colourAt(vec2(0.0));
    else if (hasResult)
        colour = vec3(look == LINES ? line : valueAt(vec2(0.0)));
    pixel = compose(original, colour);
}
