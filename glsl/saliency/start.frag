#version 330 core
// u = v. Each node keeps v beside u, which spares the solver a fetch.

#include "saliency/nodes.glsl"

uniform sampler2DArray v;

out vec4 u;

void main()
{
    u = nodeValue(v, ownNode(), 0).xxxx;
}
