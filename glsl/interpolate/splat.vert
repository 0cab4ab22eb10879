#version 330 core
// A point for every second pixel of every second row of each frame, where it is at the time.

#include "interpolate/between.glsl"

flat out vec4 weighted; // its move from the first frame to the second, and 1

void main()
{
    ivec2 cells = (textureSize(flows, 0) + SPLAT_STEP - 1) / SPLAT_STEP;
    int row = gl_VertexID / cells.x, direction = row / cells.y;
    vec2 start = vec2(SPLAT_STEP * ivec2(gl_VertexID % cells.x, row % cells.y));
    vec2 move = moveAt(start, direction), end = start + move * (direction == 0 ? at : 1.0 - at);
    float weight = (visibleAt(start, direction) + 0.01) * sqrt(1.0 + dot(move, move));
    weighted = vec4(direction == 0 ? move : -move, 1.0, 0.0) * (insideness(end) > 0.0 ? weight : 0.0);
    vec2 cell = vec2(nearest(flows, end) / SPLAT_STEP);
    gl_Position = vec4((cell + 0.5) / vec2(cells) * 2.0 - 1.0, 0.0, 1.0);
}
