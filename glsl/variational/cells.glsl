// A patch is centred on each cell, but for those that the border pushes in.

const int CELL = 4, PATCH = 8;

ivec2 cornerOf(ivec2 cell, ivec2 size)
{
    return clamp(CELL * cell - (PATCH - CELL) / 2, ivec2(0), size - PATCH);
}
