// Whole numbers that are in the same order as the samples, and back.

uniform int bytes; // of a sample; 4 is a float

const uint TOP = 0x80000000u;

float white()
{
    return bytes == 1 ? 255.0 : 65535.0;
}

uvec4 keysOf(vec4 samples)
{
    uvec4 bits = floatBitsToUint(samples);
    return bytes < 4 ? uvec4(ivec4(samples * white() + 0.5)) : bits ^ ((bits >> 31) * ~TOP | TOP);
}

vec4 samplesOf(uvec4 keys)
{
    return bytes < 4 ? vec4(keys) / white() : uintBitsToFloat(keys ^ ((~keys >> 31) * ~TOP | TOP));
}
