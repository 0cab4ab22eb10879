// A level of the pyramid, seen through a template's pose.

uniform sampler2D picture;
uniform sampler2D poses; // x and y in the frame's pixels, and a complex number that turns and scales
uniform float scale;     // the size of this level's pixels
uniform int margin;      // of pixels that have no say
uniform int reach;       // of a template. Its tile has a rim round that, for gradients

const float ABSENT = 1e6; // for a sample outside the picture

vec2 times(vec2 one, vec2 other)
{
    return vec2(one.x * other.x - one.y * other.y, one.x * other.y + one.y * other.x);
}

float sampleAt(vec4 pose, vec2 offset)
{
    vec2 place = (pose.xy + 0.5) / scale - 0.5 + times(pose.zw, offset);
    if (any(lessThan(place, vec2(margin))) || !all(lessThan(place, vec2(textureSize(picture, 0) - 1 - margin))))
        return ABSENT;
    ivec2 corner = ivec2(place);
    vec2 left = vec2(texelFetch(picture, corner, 0).r, texelFetch(picture, corner + ivec2(0, 1), 0).r);
    vec2 right = vec2(texelFetch(picture, corner + ivec2(1, 0), 0).r, texelFetch(picture, corner + 1, 0).r);
    vec2 column = mix(left, right, fract(place.x));
    return mix(column.x, column.y, fract(place.y));
}
