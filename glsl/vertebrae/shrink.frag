#version 330 core
// The mean over the area that a pixel of the smaller level covers.

uniform sampler2D values;
uniform ivec2 size;

out float mean;

void main()
{
    // A cell covers `from` units and a pixel `size`, so that overlaps are whole numbers.
    ivec2 from = textureSize(values, 0);
    ivec2 start = ivec2(gl_FragCoord.xy) * from;
    ivec2 first = start / size;
    ivec2 last = (start + from - 1) / size;
    mean = 0.0;
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            ivec2 corner = ivec2(x, y) * size;
            vec2 share = vec2(min(corner + size, start + from) - max(corner, start)) / vec2(from);
            mean += share.x * share.y * texelFetch(values, ivec2(x, y), 0).r;
        }
    }
}
