#version 330 core
// The screen-aligned quad, drawn as one triangle that the viewport clips. Two triangles would
// shade the fragments along their shared diagonal twice.

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(4.0 * corner - 1.0, 0.0, 1.0);
}
