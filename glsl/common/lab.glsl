// From sRGB to CIELAB, for four colours at once.

vec4 toLinear(vec4 coded)
{
    return mix(pow((coded + 0.055) / 1.055, vec4(2.4)), coded / 12.92,
               lessThanEqual(coded, vec4(0.04045)));
}

// The cube root, but for a straight toe.
vec4 compress(vec4 t)
{
    vec4 cube = max(t, 0.008856452);
    return pow(cube, vec4(1.0 / 3.0)) + 7.787037 * (t - cube);
}

// The columns are red, green and blue from 0 to 1, and then L, a and b.
mat3x4 toLab(mat3x4 coded)
{
    // Written on differences, so that a grey has exactly no chroma.
    vec4 green = toLinear(coded[1]);
    vec4 red = toLinear(coded[0]) - green;
    vec4 blue = toLinear(coded[2]) - green;
    vec4 x = compress(green + 0.433953 * red + 0.189828 * blue);
    vec4 y = compress(green + 0.212671 * red + 0.072169 * blue);
    vec4 z = compress(green + 0.017758 * red + 0.872766 * blue);
    return mat3x4(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z));
}
