// A level's labels: its disparities, less the first.

uniform sampler2D coarse; // the disparities of the level above
uniform int first, count;

// What the level above has at one of its own pixels.
int coarseLabel(ivec2 pixel)
{
    float disparity = texelFetch(coarse, clamp(pixel, ivec2(0), textureSize(coarse, 0) - 1), 0).r;
    return min(int(max(2.0 * disparity - float(first), 0.0) + 0.5), count - 1);
}
