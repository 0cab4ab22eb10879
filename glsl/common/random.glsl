// Random numbers from the random texture. src/core/random.h does the same on the CPU.

uniform usampler2D noise;
uniform uvec3 shuffle; // fresh for each pass: an offset into the texture, and a word to mix in

const uint NOISE_SIDE = 64u;

uint noiseWord(ivec2 texel)
{
    return texelFetch(noise, ivec2((uvec2(texel) + shuffle.xy) % NOISE_SIDE), 0).r ^ shuffle.z;
}

// Four numbers strictly between 0 and 1. Sites that share a word differ by their index.
vec4 noiseUnits(uint word, uvec4 index)
{
    uvec4 bits = word + index * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return (vec4(ivec4(bits >> 9)) + 0.5) / 8388608.0;
}
