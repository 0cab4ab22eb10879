#version 330 core
// A label map: each class in its colour, or the classes' outlines over the photo.

#include "viewer/frame.glsl"

const int OUTLINES = 2;
const vec3 OUTLINE_COLOUR = vec3(1.0, 0.93, 0.2);

uniform usampler2D result;
uniform vec3 colours[32];

out vec4 pixel;

uint labelAt(vec2 offset)
{
    return hasResult ? texelFetch(result, texelAt(offset, textureSize(result, 0)), 0).r : 0u;
}

void main()
{
    vec4 original = photoHere();
    uint label = labelAt(vec2(0.0));
    vec3 colour = hasResult ? colours[min(label, 31u)] : original.rgb;
    if (look == OUTLINES) {
        // Measured on the screen, so that the lines are as thin at any zoom.
        float width = max(round(unit), 1.0);
        bool onBorder = labelAt(vec2(width, 0.0)) != label || labelAt(vec2(0.0, width)) != label;
        colour = onBorder ? OUTLINE_COLOUR : original.rgb;
    }
    pixel = compose(original, colour);
}
