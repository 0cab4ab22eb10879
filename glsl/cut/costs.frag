#version 330 core
// What it costs to remove a quad's cells, and to keep them.

#include "potts/lattice.glsl"
#include "cut/marks.glsl"
#include "cut/mixtures.glsl"

uniform sampler2D colours, bias;
uniform float colourWeight, markCost;
uniform vec4 toBias; // the scale and the offset from a cell to its place in the bias

layout(location = 0) out vec4 costs[2];

float biasAt(ivec2 cell)
{
    ivec2 last = textureSize(bias, 0) - 1;
    vec2 place = clamp(toBias.xy * vec2(cell) + toBias.zw, vec2(0.0), vec2(last));
    ivec2 first = ivec2(place), second = min(first + 1, last);
    vec2 upper = vec2(texelFetch(bias, first, 0).r, texelFetch(bias, ivec2(second.x, first.y), 0).r);
    vec2 lower = vec2(texelFetch(bias, ivec2(first.x, second.y), 0).r, texelFetch(bias, second, 0).r);
    vec2 pair = mix(upper, lower, place.y - float(first.y));
    return mix(pair.x, pair.y, place.x - float(first.x));
}

void main()
{
    vec4 keeping = vec4(0.0);
    for (int site = 0; site < 4; site++) {
        ivec2 cell = min(pixelOf(ivec2(gl_FragCoord.xy), site), textureSize(colours, 0) - 1);
        int mark = markAt(cell);
        float unmarked = colourWeight * colourOdds(texelFetch(colours, cell, 0).rgb) + biasAt(cell);
        keeping[site] = mark == 0 ? unmarked : mark == KEEP ? -markCost : markCost;
    }
    costs = vec4[](max(-keeping, 0.0), max(keeping, 0.0));
}
