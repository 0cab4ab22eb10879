#version 330 core
// The photo alone, while there is no result to show.

#include "viewer/frame.glsl"

out vec4 pixel;

void main()
{
    vec4 original = photoHere();
    pixel = compose(original, original.rgb);
}
