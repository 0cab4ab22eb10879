// What both splatting and blending go by.

#include "variational/flows.glsl"

const int SPLAT_STEP = 2;

uniform sampler2D visible;
uniform float at; // the time, from 0 at the first frame to 1 at the second

// Whether the other frame shows that frame's pixel.
float visibleAt(vec2 place, int frame)
{
    return texelFetch(visible, nearest(visible, place), 0)[frame];
}
