#version 330 core
// The first state: x as given, and its residual r = -L x.

#include "laplace/grid.glsl"

uniform sampler2DArray x;
uniform vec2 channels; // 1 for each that this device solves, and 0 for the other

layout(location = 0) out vec4 state[2];

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    state[0] = channels.xyxy * texelFetch(x, ivec3(here, 0), 0);
    state[1] = -channels.xyxy * laplacian(x, here);
}
