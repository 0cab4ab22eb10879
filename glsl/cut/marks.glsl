// What the strokes and the box say of a cell.

const int KEEP = 1, REMOVE = 2, OUTSIDE_BOX = 4;

uniform sampler2D marks;

int markAt(ivec2 cell)
{
    return int(255.0 * texelFetch(marks, cell, 0).r + 0.5);
}
