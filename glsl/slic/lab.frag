#version 330 core
// From sRGB to runs of CIELAB, over a mid-grey ground.

#include "common/image.glsl"
#include "common/lab.glsl"
#include "slic/cells.glsl"

uniform vec2 levels; // black and white

layout(location = 0) out vec4 lab[3];

vec4 overGrey(vec4 stored, vec4 alpha)
{
    return 0.5 + alpha * (saturate((stored - levels.x) / (levels.y - levels.x)) - 0.5);
}

void main()
{
    Run run = runAt(ivec2(gl_FragCoord.xy));
    mat4 pixels;
    for (int i = 0; i < 4; i++)
        pixels[i] = imageAt(ivec2(min(run.left + i, grid[0] - 1), run.texel.y));
    mat4 planes = transpose(pixels);
    vec4 alpha = saturate(planes[3]);
    mat3x4 found = toLab(mat3x4(overGrey(planes[0], alpha), overGrey(planes[1], alpha), overGrey(planes[2], alpha)));
    lab = vec4[](found[0], found[1], found[2]);
}
