// Both flows in one texture: right forward, right backward, down forward and down backward.

uniform sampler2D flows;

vec2 movesOf(vec4 both, int direction)
{
    return direction == 0 ? both.xz : both.yw;
}

ivec2 nearest(sampler2D values, vec2 place)
{
    return ivec2(clamp(place + 0.5, vec2(0.0), vec2(textureSize(values, 0) - 1)));
}

vec2 moveAt(vec2 place, int direction)
{
    return movesOf(texelFetch(flows, nearest(flows, place), 0), direction);
}

// 1 in the picture, and falling to 0 half a pixel beyond its outermost centres.
float insideness(vec2 place)
{
    vec2 beyond = max(-place, place - vec2(textureSize(flows, 0) - 1));
    return clamp(1.0 - 2.0 * max(beyond.x, beyond.y), 0.0, 1.0);
}

// From 1, where the other direction's move back cancels this one, to 0 where it misses by far more
// than the tolerance, or the move leaves the picture.
float visibility(vec2 from, vec2 move, int direction, float tolerance)
{
    vec2 miss = move + moveAt(from + move, 1 - direction);
    float ratio = dot(miss, miss) / (tolerance * tolerance);
    return insideness(from + move) / (1.0 + ratio * ratio);
}
