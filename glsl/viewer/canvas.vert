#version 330 core
// One quad for each of the overlay's shapes. Lengths are in pixels, from the window's top left.

uniform vec2 window;

layout(location = 0) in vec4 place; // centre, half size
layout(location = 1) in vec4 form;  // direction or texture corner, corner radius, 1 for a glyph
layout(location = 2) in vec4 paint;

out vec2 local; // from the centre
flat out vec2 halfSize;
flat out vec4 shape, colour;

void main()
{
    bool isGlyph = form.w > 0.0;
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    vec2 along = isGlyph ? vec2(1.0, 0.0) : form.xy;
    local = corner * (place.zw + (isGlyph ? 0.0 : 1.0)); // a box gets a pixel for its soft edge
    halfSize = place.zw;
    shape = form;
    colour = paint;
    vec2 pixel = place.xy + local.x * along + local.y * vec2(-along.y, along.x);
    gl_Position = vec4((2.0 * pixel / window - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
