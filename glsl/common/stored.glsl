// An image's colours in its own units.

#include "common/image.glsl"

uniform float fullScale; // 255, 65535, or 1 for floats

vec3 storedAt(ivec2 pixel)
{
    vec3 colour = imageAt(pixel).rgb;
    return fullScale > 1.0 ? round(colour * fullScale) : colour;
}
