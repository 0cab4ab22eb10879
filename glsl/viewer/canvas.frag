#version 330 core
// A glyph, or a box with round corners and a soft edge. A line is a box with round ends.

uniform sampler2D glyphs;

in vec2 local;
flat in vec2 halfSize;
flat in vec4 shape, colour;

out vec4 pixel;

float glyphCoverage()
{
    ivec2 texel = clamp(ivec2(shape.xy + halfSize + local), ivec2(0), textureSize(glyphs, 0) - 1);
    // Blending ignores gamma, which would leave light text on a dark ground too thin.
    float coverage = texelFetch(glyphs, texel, 0).r;
    return mix(coverage, sqrt(coverage), 0.5);
}

float boxCoverage()
{
    vec2 beyond = abs(local) - halfSize + shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    return clamp(0.5 - outside, 0.0, 1.0);
}

void main()
{
    pixel = vec4(colour.rgb, colour.a * (shape.w > 0.0 ? glyphCoverage() : boxCoverage()));
}
