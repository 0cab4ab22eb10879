#version 330 core
// How far each level moves: to the share of the pixels at or below it, not counting those of the
// darkest level.

uniform usampler2D running;

out float move;

// part / whole * top, rounded half up. A GPU's division is not exact, so the remainder corrects it;
// that is small, though its terms wrap around.
int scaled(uint part, uint whole, uint top)
{
    int guess = int(float(part) / float(whole) * float(top) + 0.5);
    int rest = int(2u * top * part + whole - 2u * uint(guess) * whole);
    return guess + int(rest >= int(2u * whole)) - int(rest < 0);
}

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
    int goal = scaled(uint(max(reached - darkest, 0)), uint(max(total - darkest, 1)), uint(256 * rows - 1));
    move = total > darkest ? float(goal - (256 * here.y + here.x)) : 0.0;
}
