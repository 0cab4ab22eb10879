#version 330 core
// One pixel of the result: the picture's own luma and the solved chroma, from YIQ back to RGB.

#include "colorize/yiq.glsl"

uniform sampler2D guide, alpha;
uniform sampler2DArray state; // x and r
uniform vec2 lumaRange;       // the darkest luma, and the span
uniform vec2 levels;          // what black and white are written as

out vec4 colour;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 texel = ivec2(pixel.x >> 1, pixel.y);
    bool second = (pixel.x & 1) == 1;
    vec4 guides = texelFetch(guide, texel, 0);
    vec4 chromas = texelFetch(state, ivec3(texel, 0), 0);
    float luma = lumaRange.x + lumaRange.y * (abs(second ? guides.z : guides.y) - 1.0);
    vec3 rgb = YIQ_TO_RGB * vec3(luma, second ? chromas.zw : chromas.xy);
    // Through 16 bits whatever the target holds, as on the CPU.
    colour = vec4(roundEven(clamp(rgb, 0.0, 1.0) * 65535.0) / 65535.0, 1.0);
    colour.rgb = levels.x + (levels.y - levels.x) * colour.rgb;
#ifdef ALPHA
    colour.a = texelFetch(alpha, pixel, 0).r;
#endif
}
