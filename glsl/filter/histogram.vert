#version 330 core
// A point for each visible pixel, on its level's texel. Blending adds them up.

#include "common/image.glsl"
#include "filter/levels.glsl"

void main()
{
    ivec2 size = textureSize(image, 0);
    vec4 pixel = imageAt(ivec2(gl_VertexID % size.x, gl_VertexID / size.x));
    int tables = ((size.x * size.y - 1) >> 24) + 1;
    vec2 texel = vec2(entryOf(levelsOf(pixel)) + ivec2(0, rows * (gl_VertexID >> 24))) + 0.5;
    gl_Position = vec4(pixel.a > 0.0 ? 2.0 * texel / vec2(256, rows * tables) - 1.0 : vec2(9.0), 0.0, 1.0);
}
