#version 330 core
// The detail as a multiple of its local deviation, so that light does not change it: 128 for none,
// and 50 more for one deviation. The 9 keeps the noise of plain areas small.

#include "common/near.glsl"

uniform sampler2D detail;
uniform float weights[3]; // of the window, from the middle out

out float level;

void main()
{
    float variance = 0.0;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            float value = near(detail, ivec2(x, y)).r;
            variance += weights[abs(x)] * weights[abs(y)] * value * value;
        }
    }
    level = floor(128.5 + 50.0 * near(detail, ivec2(0)).r / sqrt(variance + 9.0)) / 255.0;
}
