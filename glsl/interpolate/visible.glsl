// What both splatting and blending go by.

#include "variational/flows.glsl"

const int SPLAT_STEP = 2;

uniform float at; // the time, from 0 at the first frame to 1 at the second

// Of that frame's pixel in the other frame.
float visible(vec2 place, int direction)
{
    return visibility(vec2(nearest(flows, place)), moveAt(place, direction), direction, 3.0);
}
