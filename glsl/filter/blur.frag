#version 330 core
// One direction of a blur: first across, then down. Between the two, colours are multiplied by
// their alpha, so that hidden ones do not spread.
//
// A fragment makes a run of pixels in that direction, one for each layer, which share its fetches.

#include "common/image.glsl"
#include "filter/runs.glsl"

uniform int radius;
uniform float falloff, scale; // tap n weighs scale * exp(-falloff n^2)

layout(location = 0) out vec4 blurred[RUN];

#ifdef DOWN
uniform sampler2DArray across;

vec4 term(int n)
{
    int y = clamp(RUN * int(gl_FragCoord.y) + n, 0, textureSize(across, 0).y - 1);
    int x = int(gl_FragCoord.x);
    return texelFetch(across, ivec3(x >> RUN_BITS, y, x & (RUN - 1)), 0);
}

// Half-way, the pixels are as they are stored, so alpha is the last channel.
vec4 finish(vec4 mean)
{
    float alpha = channels == 4 ? mean.a : channels == 2 ? mean.g : 1.0;
    return asStored(vec4(alpha > 0.0 ? mean.rgb / alpha : vec3(0.0), alpha));
}
#else
vec4 term(int n)
{
    vec4 pixel = imageNear(ivec2(RUN * int(gl_FragCoord.x) + n, gl_FragCoord.y));
    return vec4(pixel.rgb * pixel.a, pixel.a);
}

vec4 finish(vec4 mean)
{
    return asStored(mean);
}
#endif

void main()
{
    vec4 sums[RUN];
    float weights[RUN]; // of the present tap, for each pixel of the run
    for (int i = 0; i < RUN; i++) {
        sums[i] = vec4(0.0);
        weights[i] = 0.0;
    }
    int n = -radius;
    do { // llvmpipe runs the body of a for loop once more, masked off
        for (int i = RUN - 1; i > 0; i--)
            weights[i] = weights[i - 1];
        weights[0] = n > radius ? 0.0 : scale * exp(-falloff * float(n * n));
        vec4 value = term(n);
        for (int i = 0; i < RUN; i++)
            sums[i] += weights[i] * value;
    } while (++n < radius + RUN);
    for (int i = 0; i < RUN; i++)
        blurred[i] = finish(sums[i]);
}
