// Undoes colours.frag, for the output's channels.

#include "common/image.glsl"

vec4 stored(vec4 colour)
{
    float opacity = hasAlpha() ? colour.a : 1.0;
    return asStored(vec4(opacity > 1e-6 ? colour.rgb / opacity : vec3(0.0), clamp(opacity, 0.0, 1.0)));
}
