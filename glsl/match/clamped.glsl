// Beyond its border, a texture repeats its last texel.

vec4 clamped(sampler2D source, ivec2 texel)
{
    return texelFetch(source, min(texel, textureSize(source, 0) - 1), 0);
}
