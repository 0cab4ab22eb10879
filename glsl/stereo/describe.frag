#version 330 core
// What is compared of a pixel, and what a jump in disparity costs beside it.

#include "stereo/model.glsl"

uniform usampler2D picture;
uniform int jumpPenalty;

// The census; the gradient and the chroma, a byte each; the penalties rightward and downward.
out uvec4 features;

int lumaOf(ivec3 colour)
{
    return colour.r + 2 * colour.g + colour.b;
}

// Two filters of four taps, from -1 to 2: a binomial blur, and its difference from the next pixel's.
int blurTap(int offset)
{
    return max(2 - abs(offset), 0);
}

int contrastTap(int offset)
{
    return blurTap(offset - 1) - blurTap(offset);
}

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec3 middle = colourAt(picture, pixel);
    uint census = 0u;
    ivec2 gradient = ivec2(0);
    ivec3 sideways = ivec3(0), downward = ivec3(0);
    for (int y = -3; y <= 3; y++) {
        for (int x = -2; x <= 2; x++) {
            ivec3 colour = colourAt(picture, pixel + ivec2(x, y));
            if (x != 0 || (y != 0 && abs(y) != 3))
                census = census << 1 | uint(lumaOf(colour) < lumaOf(middle));
            if (abs(x) <= 1 && abs(y) <= 1)
                gradient += ivec2(x * blurTap(y), y * blurTap(x)) * lumaOf(colour);
            sideways += contrastTap(x) * blurTap(y) * colour;
            downward += contrastTap(y) * blurTap(x) * colour;
        }
    }
    ivec4 bytes = ivec4((gradient + 257 * 32) >> 6, (middle.rb - middle.g + 257 * 4) >> 3);
    ivec2 contrast = ivec2(largest(abs(sideways)), largest(abs(downward))) >> 6;
    ivec2 jumps = jumpPenalty * (FULL_CONTRAST - min(contrast, FULL_CONTRAST - 3)) / FULL_CONTRAST;
    features = uvec4(census, packBytes(clamp(bytes, 0, 255)), jumps);
}
