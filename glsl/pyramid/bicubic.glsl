// A plane between its pixels. Beyond its border, it repeats its last value.

// Catmull and Rom's.
vec4 cubicWeights(float t)
{
    return ((vec4(-0.5, 1.5, -1.5, 0.5) * t + vec4(1.0, -2.5, 2.0, -0.5)) * t +
            vec4(-0.5, 0.0, 0.5, 0.0)) * t + vec4(0.0, 1.0, 0.0, 0.0);
}

float bicubic(sampler2D plane, vec2 point)
{
    ivec2 last = textureSize(plane, 0) - 1;
    vec2 kept = clamp(point, vec2(0.0), vec2(last));
    ivec2 corner = ivec2(kept) - 1;
    vec4 across = cubicWeights(fract(kept.x)), down = cubicWeights(fract(kept.y));
    float sum = 0.0;
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            sum += across[x] * down[y] * texelFetch(plane, clamp(corner + ivec2(x, y), ivec2(0), last), 0).r;
    return sum;
}
