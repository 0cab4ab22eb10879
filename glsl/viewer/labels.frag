#version 330 core
// A label map: each class in its colour, or the classes' outlines over the photo.

#include "viewer/frame.glsl"

const int OUTLINES = 2;
const vec3 OUTLINE_COLOUR = vec3(1.0, 0.93, 0.2);

uniform usampler2D result;
uniform vec2 resultScale; // its texels across the picture; the last may be cut by the edge
uniform vec3 colours[32];
uniform int view;

out vec4 pixel;

uint labelAt(vec2 offset)
{
    ivec2 texel = ivec2(placeAt(offset) * resultScale);
    return texelFetch(result, clamp(texel, ivec2(0), textureSize(result, 0) - 1), 0).r;
}

void main()
{
    vec4 original = photoHere();
    uint label = labelAt(vec2(0.0));
    vec3 colour = colours[min(label, 31u)];
    if (view == OUTLINES) {
        // Measured on the screen, so that the lines are as thin at any zoom.
        float width = max(round(unit), 1.0);
        bool onBorder = labelAt(vec2(width, 0.0)) != label || labelAt(vec2(0.0, width)) != label;
        colour = onBorder ? OUTLINE_COLOUR : original.rgb;
    }
    pixel = compose(original, colour);
}
