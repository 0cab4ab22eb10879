#version 330 core
// The linear system whose solution lowers the energy, with the robust weights held at the flow so
// far. Each vec2 is a value for the forward flow and one for the backward.

#include "common/near.glsl"
#include "variational/flows.glsl"

const float LUMA_WEIGHT = 0.03; // beside the gradient's
const float LEAST_SLOPE = 2.0;  // keeps the noise of plain areas from counting as a move
const float DAMPING = 1e-3;     // toward the flow so far: the matrix always has an inverse

uniform sampler2D warped, firstLinks, secondLinks;
uniform float smoothness;

layout(location = 0) out vec4 diagonal; // of the data term's matrix
layout(location = 1) out vec4 corner;   // its other entry
layout(location = 2) out vec4 target;   // the right-hand side
layout(location = 3) out vec4 links;    // to the right, and down

vec4 at(int x, int y)
{
    return near(warped, ivec2(x, y));
}

vec2 inverseSlope(vec2 x, vec2 y)
{
    return 1.0 / (x * x + y * y + LEAST_SLOPE * LEAST_SLOPE);
}

// The slope of the penalty for a squared residual.
vec2 robustWeight(vec2 square)
{
    return 1.0 / (sqrt(square + 0.0025) * (1.0 + 0.2 * square));
}

vec4 smoothnessLinks(vec4 both)
{
    vec4 across = near(flows, ivec2(1, 0)) - both, down = near(flows, ivec2(0, 1)) - both;
    vec4 squares = across * across + down * down;
    vec2 weight = smoothness / sqrt(squares.xy + squares.zw + 0.0025);
    return weight.xyxy * vec4(near(firstLinks, ivec2(0)).xy, near(secondLinks, ivec2(0)).xy).xzyw;
}

void main()
{
    vec4 both = near(flows, ivec2(0)), own = at(0, 0);
    vec4 across = (at(1, 0) - at(-1, 0)) / 2.0, down = (at(0, 1) - at(0, -1)) / 2.0;
    vec2 gx = across.xy, gy = down.xy, e = own.zw, ex = across.zw, ey = down.zw;
    vec2 xx = (at(2, 0) + at(-2, 0) - 2.0 * own).xy / 4.0;
    vec2 yy = (at(0, 2) + at(0, -2) - 2.0 * own).xy / 4.0;
    vec2 xy = ((at(1, 1) - at(-1, 1)) - (at(1, -1) - at(-1, -1))).xy / 4.0;
    vec2 seen = vec2(visibility(vec2(here()), both.xz, 0, 1.5), visibility(vec2(here()), both.yw, 1, 1.5));

    vec2 n0 = inverseSlope(gx, gy), n1 = inverseSlope(xx, xy), n2 = inverseSlope(xy, yy);
    vec2 w0 = seen * LUMA_WEIGHT * n0 * robustWeight(n0 * e * e);
    vec2 w = seen * robustWeight(n1 * ex * ex + n2 * ey * ey), w1 = w * n1, w2 = w * n2;
    diagonal = vec4(w0 * gx * gx + w1 * xx * xx + w2 * xy * xy, w0 * gy * gy + w1 * xy * xy + w2 * yy * yy) + DAMPING;
    corner = (w0 * gx * gy + w1 * xx * xy + w2 * xy * yy).xyxy;
    target = diagonal * both + corner * both.zwxy -
             vec4(w0 * gx * e + w1 * xx * ex + w2 * xy * ey, w0 * gy * e + w1 * xy * ex + w2 * yy * ey);
    links = smoothnessLinks(both);
}
