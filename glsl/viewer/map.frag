#version 330 core
// A map from 0 to 1: in grey, or as the photo's opacity. Or the photo alone, dimmed for lines to
// show on it.

#include "viewer/frame.glsl"

const int CUTOUT = 1, DIMMED = 2;

uniform sampler2D result;

out vec4 pixel;

void main()
{
    vec4 original = photoHere();
    vec3 colour = look == DIMMED ? 0.55 * original.rgb : original.rgb;
    if (hasResult) {
        float value = texelFetch(result, texelAt(vec2(0.0), textureSize(result, 0)), 0).r;
        colour = look == CUTOUT ? mix(chequerboard(), colour, value) : vec3(value);
    }
    pixel = compose(original, colour);
}
