#version 330 core
// A window's score. It is 0 if the window's deviation is lost in the rounding of its mean, or in
// that of the transform that its tile shared with another.

#include "match/clamped.glsl"

uniform sampler2D sums, windows, tiles;
uniform int isTiled;
uniform ivec2 tileSide, tileStep;
uniform float pixels; // of a window
uniform float flatShare;

out float score;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 window = texelFetch(windows, here, 0);
    float noise = 1e-12 * dot(window.rgb, window.rgb);
    float sum;
    if (isTiled != 0) {
        ivec2 tile = here / tileStep;
        vec4 group = texelFetch(sums, tile / 2 * tileSide + here - tile * tileStep, 0);
        vec2 pair = (tile.y & 1) == 0 ? group.xy : group.zw;
        sum = (tile.x & 1) == 0 ? pair.x : -pair.y;
        float squares = clamped(tiles, tile).a + clamped(tiles, tile ^ ivec2(1, 0)).a;
        noise += flatShare * flatShare * squares / (2.0 * float(tileSide.x) * float(tileSide.y));
    } else {
        sum = texelFetch(sums, here, 0).r;
    }
    float ratio = sum / sqrt(max(window.a, 1e-30));
    score = window.a > max(noise * pixels, 1e-30) && abs(ratio) < 2.0 ? clamp(ratio, -1.0, 1.0) : 0.0;
}
