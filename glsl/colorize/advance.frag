#version 330 core
// Both updates in one pass: x += alpha p, and r -= alpha w.

uniform sampler2DArray state; // x and r
uniform sampler2DArray p, w;
uniform vec2 alpha;

layout(location = 0) out vec4 newState[2];

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    newState[0] = texelFetch(state, ivec3(here, 0), 0) + alpha.xyxy * texelFetch(p, ivec3(here, 0), 0);
    newState[1] = texelFetch(state, ivec3(here, 1), 0) - alpha.xyxy * texelFetch(w, ivec3(here, 0), 0);
}
