#version 330 core
// For each of a grid of samples, what it offers to a maximum: its negative unless it is among the
// lowest hundredth, and itself unless it is among the highest. OFFSET keeps both above zero.

uniform sampler2D disparity;

out vec4 offered;

const int SIDE = 32, OUTLIERS = 10;
const float OFFSET = 32768.0;

float sampleAt(ivec2 cell)
{
    return texelFetch(disparity, (2 * cell + 1) * textureSize(disparity, 0) / (2 * SIDE), 0).r;
}

void main()
{
    float own = sampleAt(ivec2(gl_FragCoord.xy));
    ivec2 counts = ivec2(0);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float other = sampleAt(ivec2(i % SIDE, i / SIDE));
        counts += ivec2(other <= own, other >= own);
    }
    offered = vec4(vec2(greaterThan(counts, ivec2(OUTLIERS))) * (OFFSET + vec2(-own, own)), 0.0, 0.0);
}
