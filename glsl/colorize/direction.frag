#version 330 core
// The next search direction: p = z + beta p.

uniform sampler2DArray z, p;
uniform vec2 kept; // conjugate gradients' beta, for I and for Q

out vec4 newP;

void main()
{
    ivec3 here = ivec3(gl_FragCoord.xy, 0);
    newP = texelFetch(z, here, 0) + kept.xyxy * texelFetch(p, here, 0);
}
