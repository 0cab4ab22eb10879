#version 330 core
// The best peak in a cell of scores, as a qd_match_peak. methods/match/peaks_cpu.c explains the
// summit.

uniform sampler2D scores;
uniform ivec2 cell; // its sides

out vec4 peak;

// Mirrored at the border.
float at(ivec2 place)
{
    ivec2 last = textureSize(scores, 0) - 1;
    return texelFetch(scores, max(last - abs(last - abs(place)), 0), 0).r;
}

vec3 column(ivec2 place)
{
    return vec3(at(place - ivec2(0, 1)), at(place), at(place + ivec2(0, 1)));
}

vec2 summit(ivec2 place)
{
    vec3 left = column(place - ivec2(1, 0)), middle = column(place);
    vec3 right = column(place + ivec2(1, 0));
    vec2 slope = vec2(right.y - left.y, middle.z - middle.x) / 2.0;
    vec2 bend = max(2.0 * middle.y - vec2(left.y, middle.x) - vec2(right.y, middle.z), 1e-9);
    float twist = ((right.x - left.x) + (left.z - right.z)) / 4.0;
    vec2 shift = (bend.yx * slope - twist * slope.yx) / max(bend.x * bend.y - twist * twist, 1e-20);
    if (max(abs(shift.x), abs(shift.y)) >= 1.0)
        shift = slope / bend;
    float rise = max(dot(shift, slope) / 2.0, 1e-20);
    return shift * sqrt(clamp((0.999998 - middle.y) / rise, 0.0, 1.0));
}

void main()
{
    ivec2 first = ivec2(gl_FragCoord.xy) * cell;
    ivec2 end = min(first + cell, textureSize(scores, 0));
    ivec2 best = first;
    float score = 0.0;
    for (int y = first.y; y < end.y; y++) {
        vec3 left = column(ivec2(first.x - 1, y)), middle = column(ivec2(first.x, y));
        for (int x = first.x; x < end.x; x++) {
            vec3 right = column(ivec2(x + 1, y));
            vec3 most = max(max(left, middle), right);
            if (middle.y > score && middle.y >= max(max(most.x, most.y), most.z)) {
                score = middle.y;
                best = ivec2(x, y);
            }
            left = middle;
            middle = right;
        }
    }
    ivec2 place = best - first;
    peak = score > 0.0 ? vec4(score, place.y * cell.x + place.x, summit(best)) : vec4(0.0);
}
