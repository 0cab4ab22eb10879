#version 330 core
// The two colours of the chessboard in one texture again.

uniform sampler2D red, black;

out vec4 flows;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy), texel = ivec2(pixel.x >> 1, pixel.y);
    flows = ((pixel.x + pixel.y) & 1) == 0 ? texelFetch(red, texel, 0) : texelFetch(black, texel, 0);
}
