#version 330 core
// The median of a small square, by sorting networks: src/methods/filter/median_loops.h explains it.

#include "common/near.glsl"

const int SPAN = 2 * RADIUS + 1;

uniform sampler2D image;

out vec4 median;

vec4 v[SPAN * SPAN];

void order(int a, int b)
{
    vec4 lesser = min(v[a], v[b]);
    v[b] = max(v[a], v[b]);
    v[a] = lesser;
}

// Sorts SPAN values, from `at` on and `by` apart.
void sortLine(int at, int by)
{
    order(at, at + by);
#if RADIUS == 2
    order(at + 3 * by, at + 4 * by);
    order(at + 2 * by, at + 4 * by);
    order(at + 2 * by, at + 3 * by);
    order(at, at + 3 * by);
    order(at, at + 2 * by);
    order(at + by, at + 4 * by);
    order(at + by, at + 3 * by);
    order(at + by, at + 2 * by);
#else
    order(at + by, at + 2 * by);
    order(at, at + by);
#endif
}

void main()
{
    for (int i = 0; i < SPAN * SPAN; i++)
        v[i] = near(image, ivec2(i % SPAN, i / SPAN) - RADIUS);
    for (int i = 0; i < SPAN; i++)
        sortLine(i, SPAN);
    for (int i = 0; i < SPAN; i++)
        sortLine(i * SPAN, 1);
    sortLine(SPAN - 1, SPAN - 1);
    median = v[SPAN * SPAN / 2];
#if RADIUS == 2
    vec4 low = max(max(v[3], v[7]), max(v[11], v[15]));
    vec4 high = min(min(v[9], v[13]), min(v[17], v[21]));
    median = max(min(low, high), min(max(low, high), median));
#endif
}
