#version 330 core
// Along a row of the histogram, up to this level: the sum of the counts, and the first that is not 0.

uniform sampler2D counts; // one or more tables, one below the other
uniform int rows;

out uvec2 running;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    running = uvec2(0u);
    for (int x = 0; x <= here.x; x++) {
        for (int y = here.y; y < textureSize(counts, 0).y; y += rows)
            running.x += uint(texelFetch(counts, ivec2(x, y), 0).r);
        running.y = running.y > 0u ? running.y : running.x;
    }
}
