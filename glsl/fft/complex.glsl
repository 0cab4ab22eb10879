// A texel holds two complex numbers, as (re, im, re, im).

vec4 times(vec4 pair, vec2 factor)
{
    return pair * factor.x + pair.yxwz * vec4(-factor.y, factor.y, -factor.y, factor.y);
}
