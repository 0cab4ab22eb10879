#version 330 core
// Means along short lines down a level. Three are of the gradient across the line, which leans left,
// stands upright and leans right. The fourth is of the bars.

#include "common/near.glsl"
#include "vertebrae/sizes.glsl"

uniform sampler2D values;

out vec4 means;

float leaning(int lean, int n)
{
    int shift = lean * sign(n) * (abs(n) / 2);
    if (!within(values, here() + ivec2(shift, 0), 0))
        return 0.0;
    return dot(near(values, ivec2(shift, n)).xy, LEAN_COSINE * vec2(1.0, -0.5 * float(lean)));
}

void main()
{
    means = vec4(0.0);
    for (int n = -RIDGE_WINDOW; n <= RIDGE_WINDOW; n++) {
        vec4 upright = near(values, ivec2(0, n));
        means += vec4(leaning(-1, n), upright.x, leaning(1, n), upright.z);
    }
    means /= float(2 * RIDGE_WINDOW + 1);
}
