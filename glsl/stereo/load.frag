#version 330 core
// The finest level of the pyramid: the image, over a mid-grey ground.

#include "common/image.glsl"
#include "stereo/model.glsl"

uniform vec2 levels; // black and white
uniform int asGrey;

out uint colour;

void main()
{
    vec4 pixel = imageAt(ivec2(gl_FragCoord.xy));
    if (asGrey != 0 && channels > 2)
        pixel.rgb = vec3(dot(pixel.rgb, vec3(0.299, 0.587, 0.114)));
    vec4 bounded = saturate(vec4((pixel.rgb - levels.x) / (levels.y - levels.x), pixel.a));
    colour = packColour(ivec3(WHITE * (0.5 + bounded.a * (bounded.rgb - 0.5)) + 0.5));
}
