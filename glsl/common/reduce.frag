#version 330 core
// One step of a reduction: each fragment folds a tile of texels. Tiles never cross from one band of
// rows into the next, and the layers' bands come out one below the other.

const int TILE = 8;

uniform sampler2DArray terms;
uniform int bands; // in each layer
uniform int bandRows;
uniform int largest; // whether to take the maximum, and not the sum

out vec4 total;

vec4 combine(vec4 a, vec4 b)
{
    return largest != 0 ? max(a, b) : a + b;
}

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    int tileRows = (bandRows + TILE - 1) / TILE;
    int band = here.y / tileRows;
    ivec3 bandStart = ivec3(0, band % bands * bandRows, band / bands);
    ivec2 first = ivec2(here.x, here.y % tileRows) * TILE;
    ivec2 end = min(first + TILE, ivec2(textureSize(terms, 0).x, bandRows));

    total = vec4(0.0);
    for (int y = first.y; y < end.y; y++) {
        vec4 row = vec4(0.0);
        for (int x = first.x; x < end.x; x++)
            row = combine(row, texelFetch(terms, bandStart + ivec3(x, y, 0), 0));
        total = combine(total, row);
    }
}
