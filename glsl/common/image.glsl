// An image as qd_gl_image() uploads it.

uniform sampler2D image;
uniform int channels;

// As RGBA, whatever channels the image has.
vec4 imageAt(ivec2 pixel)
{
    vec4 stored = texelFetch(image, pixel, 0);
    return channels > 2 ? stored : vec4(stored.rrr, channels == 2 ? stored.g : 1.0);
}

// Unlike clamp(), this is defined for NaN, which becomes 0.
vec4 saturate(vec4 value)
{
    return mix(vec4(0.0), min(value, 1.0), greaterThan(value, vec4(0.0)));
}
