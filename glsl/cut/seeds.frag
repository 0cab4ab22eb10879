#version 330 core
// The first distances: from keep strokes, remove strokes, the outside of the box, and the rim.

#include "common/near.glsl"
#include "cut/marks.glsl"

const float FAR = 1e9;

out vec4 distances;

void main()
{
    bvec3 isOther = notEqual(ivec3(markAt(here())), ivec3(KEEP, REMOVE, OUTSIDE_BOX));
    distances = FAR * vec4(isOther, within(marks, here(), 1));
}
