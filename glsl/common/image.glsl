// An image as qd_gl_image() uploads it.

uniform sampler2D image;
uniform int channels;

bool hasAlpha()
{
    return (channels & 1) == 0;
}

// As RGBA, whatever channels the image has.
vec4 imageAt(ivec2 pixel)
{
    vec4 stored = texelFetch(image, pixel, 0);
    return vec4(channels > 2 ? stored.rgb : stored.rrr, channels == 4 ? stored.a : channels == 2 ? stored.g : 1.0);
}

// What to draw into the texture of an image with the same channels.
vec4 asStored(vec4 rgba)
{
    return channels == 2 ? rgba.raaa : rgba;
}

vec4 imageNear(ivec2 pixel)
{
    return imageAt(clamp(pixel, ivec2(0), textureSize(image, 0) - 1));
}

// Unlike clamp(), this is defined for NaN, which becomes 0.
vec4 saturate(vec4 value)
{
    return mix(vec4(0.0), min(value, 1.0), greaterThan(value, vec4(0.0)));
}
