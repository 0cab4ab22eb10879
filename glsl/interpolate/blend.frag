#version 330 core
// A pixel between two frames, from the colours at both ends of its move.

#include "interpolate/store.glsl"
#include "interpolate/between.glsl"

const float COLOUR_TOLERANCE = 30.0 / 255.0;

uniform sampler2D first, second, sums;
uniform float range; // from black to white

out vec4 picture;

// Keys's, with a = -0.75: sharper than Catmull and Rom's, which makes up for the mean of two frames.
vec4 sharpWeights(float t)
{
    return ((vec4(-0.75, 1.25, -1.25, 0.75) * t + vec4(1.5, -2.25, 1.5, -0.75)) * t +
            vec4(-0.75, 0.0, 0.75, 0.0)) * t + vec4(0.0, 1.0, 0.0, 0.0);
}

vec4 colourAt(sampler2D colours, vec2 place)
{
    ivec2 last = textureSize(colours, 0) - 1;
    vec2 kept = clamp(place, vec2(0.0), vec2(last));
    vec4 across = sharpWeights(fract(kept.x)), down = sharpWeights(fract(kept.y)), sum = vec4(0.0);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            sum += across[x] * down[y] * texelFetch(colours, clamp(ivec2(kept) + ivec2(x, y) - 1, ivec2(0), last), 0);
    return sum;
}

// Adds both frames' colours along a move to `sum`, and returns their weight.
float gather(vec2 pixel, vec2 move, inout vec4 sum)
{
    vec2 start = pixel - at * move, end = pixel + (1.0 - at) * move;
    vec4 earlier = colourAt(first, start), later = colourAt(second, end);
    vec3 gap = (earlier - later).rgb / (COLOUR_TOLERANCE * range);
    vec2 weights = vec2(1.0 - at, at) * (vec2(insideness(start), insideness(end)) + 1e-3) *
                   (vec2(visibleAt(end, 1), visibleAt(start, 0)) + 0.3) / (1.0 + dot(gap, gap));
    sum += weights.x * earlier + weights.y * later;
    return weights.x + weights.y;
}

// The move from the first frame to the second, by one direction's flow. Where nothing was splatted,
// the guess is that flow at the pixel itself.
vec2 moveBy(int direction, vec2 pixel, vec4 splatted)
{
    float toward = direction == 0 ? 1.0 : -1.0;
    vec2 guess = splatted.z > 0.0 ? splatted.xy / splatted.z : toward * moveAt(pixel, direction);
    return toward * moveAt(pixel + (float(direction) - at) * guess, direction);
}

// One cell alone would make the guesses of a doubtful area jump from pixel to pixel.
vec4 splattedNear(ivec2 cell)
{
    vec4 sum = vec4(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += texelFetch(sums, clamp(cell + ivec2(x, y), ivec2(0), textureSize(sums, 0) - 1), 0);
    return sum;
}

void main()
{
    vec2 pixel = floor(gl_FragCoord.xy);
    vec4 splatted = splattedNear(ivec2(pixel) / SPLAT_STEP), sum = vec4(0.0);
    vec2 one = moveBy(0, pixel, splatted), other = moveBy(1, pixel, splatted), gap = other - one;
    bool areAlike = dot(gap, gap) < 0.25;
    float total = gather(pixel, areAlike ? one + gap / 2.0 : one, sum);
    if (!areAlike)
        total += gather(pixel, other, sum);
    picture = stored(sum / total);
}
