// What a pixel keeps of the rounds that are over, as src/methods/colorize/tally.h has it.

uniform sampler2DArray state; // x and r of the present round
uniform sampler2D tallies;    // the sum of the shares, the largest, and its number
uniform int roundsDone;

const float TIE = 0.02;

vec2 solutionAt(ivec2 pixel)
{
    vec4 pair = texelFetch(state, ivec3(pixel.x >> 1, pixel.y, 0), 0);
    return (pixel.x & 1) == 1 ? pair.zw : pair.xy;
}

// With the present round's two shares added.
vec3 tallyAt(ivec2 pixel)
{
    vec3 tally = texelFetch(tallies, pixel, 0).xyz;
    vec2 shares = solutionAt(pixel);
    for (int c = 0; c < 2; c++) {
        tally.x += shares[c];
        if (shares[c] > tally.y + TIE)
            tally.yz = vec2(shares[c], float(2 * roundsDone + c));
    }
    return tally;
}
