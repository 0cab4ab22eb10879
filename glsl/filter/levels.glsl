// The whole levels that equalisation counts. Tables of them are 256 wide.

uniform vec2 levels; // black and white
uniform int rows;    // of such a table

float topLevel()
{
    return float(256 * rows - 1);
}

ivec3 levelsOf(vec4 pixel)
{
    return ivec3(topLevel() * saturate((pixel - levels.x) / (levels.y - levels.x)) + 0.5);
}

ivec2 entryOf(ivec3 colour)
{
    int luma = (299 * colour.r + 587 * colour.g + 114 * colour.b + 500) / 1000;
    return ivec2(luma & 255, luma >> 8);
}
