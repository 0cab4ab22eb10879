#version 330 core
// The distances from the query to four items. src/methods/distances/query.c has the formula.

uniform sampler2D query;       // one row of values
uniform sampler2D descriptors; // (n, y) has value n of items 4y to 4y + 3
uniform sampler2D mismatches;
uniform int count;   // of the values that L1 is taken over
uniform int windows; // 0 for L1 alone
uniform float unrelated, penalty, colourShare;

out vec4 distances;

void main()
{
    int group = int(gl_FragCoord.x);
    distances = vec4(0.0);
    for (int n = 0; n < count; n++)
        distances += abs(texelFetch(descriptors, ivec2(n, group), 0) - texelFetch(query, ivec2(n, 0), 0).r);
    vec4 least = vec4(unrelated);
    for (int window = 0; window < windows; window++)
        least = min(least, texelFetch(mismatches, ivec2(group, window), 0));
    vec4 share = max(least, 0.0) / unrelated;
    share *= share * share;
    if (windows > 0)
        distances = distances * (colourShare + (1.0 - colourShare) * share) + penalty * share;
}
