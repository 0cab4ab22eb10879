#version 330 core
// How far each level moves: to the share of the pixels at or below it, not counting those of the
// darkest level.

uniform usampler2D running;

out float move;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    int rows = textureSize(running, 0).y;
    int reached = int(texelFetch(running, here, 0).x), total = 0, darkest = 0;
    for (int y = 0; y < rows; y++) {
        ivec2 row = ivec2(texelFetch(running, ivec2(255, y), 0).xy);
        reached += y < here.y ? row.x : 0;
        total += row.x;
        darkest = darkest > 0 ? darkest : row.y;
    }
    float share = float(max(reached - darkest, 0)) / float(max(total - darkest, 1));
    float level = float(256 * here.y + here.x);
    move = total > darkest ? floor(share * float(256 * rows - 1) + 0.5) - level : 0.0;
}
