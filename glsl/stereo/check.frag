#version 330 core
// The left-right check: 1 where a pixel's match is outside the other view, or has another disparity.

uniform sampler2D own, other;
uniform int direction; // of the matches in the other view
uniform float tolerance;

out float failed;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float disparity = texelFetch(own, pixel, 0).r;
    int x = pixel.x + direction * int(floor(disparity + 0.5));
    int inside = clamp(x, 0, textureSize(other, 0).x - 1);
    float back = texelFetch(other, ivec2(inside, pixel.y), 0).r;
    failed = x == inside && abs(back - disparity) <= tolerance ? 0.0 : 1.0;
}
