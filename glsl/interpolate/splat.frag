#version 330 core
// Adds one pixel's move. splat.vert says where.

flat in vec4 weighted;

out vec4 sums;

void main()
{
    sums = weighted;
}
