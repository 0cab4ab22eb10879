// The constants of src/methods/stereo/steps.h, which explains them, and how textures are packed.

const float WHITE = 1020.0;
const int BLOCK = 8, WINDOW = 16, CANDIDATES = 32, SEGMENT = 4, LEAD_IN = 1;
const int CENSUS_LIMIT = 20, GRADIENT_LIMIT = 10, CHROMA_LIMIT = 16;
const int OUTSIDE_COST = 20, MOST_COST = 47, FULL_CONTRAST = 24;
const int FILL_REACH = 1024, MEDIAN_STRIDE = 3, MEDIAN_CONTRAST = 40, MEAN_STRIDE = 2;
const int FIT_RADIUS = 3, FIT_DAMPING = 200;

// A picture has ten bits for each colour. Beyond its border, it repeats its last pixel.
uint packColour(ivec3 colour)
{
    return uint(colour.r | colour.g << 10 | colour.b << 20);
}

ivec3 colourAt(usampler2D picture, ivec2 pixel)
{
    uint bits = texelFetch(picture, clamp(pixel, ivec2(0), textureSize(picture, 0) - 1), 0).r;
    return ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u);
}

uint packBytes(ivec4 bytes)
{
    uvec4 bits = uvec4(bytes);
    return bits.x | bits.y << 8 | bits.z << 16 | bits.w << 24;
}

ivec4 unpackBytes(uint bits)
{
    return ivec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u);
}

int largest(ivec3 values)
{
    return max(values.x, max(values.y, values.z));
}
