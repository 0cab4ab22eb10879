#version 330 core
// Divides eight sites' samples by the gain of uneven light, about the sample that stands for zero.
// src/methods/segment/gain.h has the polynomial.

#include "potts/lattice.glsl"
#include "potts/samples.glsl"

const float LEAST_GAIN = 0.05;

uniform usampler2DArray observed;
uniform float coefficients[35];
uniform float zeros[8];
uniform ivec3 extent;
uniform ivec3 stacking; // the pixels of a strip's row, its slices, and the rows from a slice to the next

layout(location = 0) out uvec4 octets[LAYERS];

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 pixel = pixelOf(here * ivec2(2, 1), 0);
    ivec2 tile = pixel / stacking.xz;
    ivec3 voxel = ivec3(pixel - tile * stacking.xz, tile.x * stacking.y + tile.y);
    vec3 place = vec3(2 * voxel + 1 - extent) / vec3(extent);
    vec4 u = place.x + vec4(0, 4, 8, 12) / float(extent.x), next = u + 16.0 / float(extent.x);

    mat2x4 gains = mat2x4(0.0);
    float byZ = 1.0;
    for (int k = 0, term = 0; k <= Z_DEGREE; k++, byZ *= place.z) {
        float byY = byZ;
        for (int j = 0; j + k <= DEGREE; j++, byY *= place.y) {
            mat2x4 byX = mat2x4(vec4(byY), vec4(byY));
            for (int i = 0; i + j + k <= DEGREE; i++, byX = matrixCompMult(byX, mat2x4(u, next)))
                gains += coefficients[term++] * byX;
        }
    }

    Octet octet = fetchOctet(observed, here);
    uvec4 found[LAYERS];
    for (int c = 0; c < LAYERS; c++) {
        uvec4 halves[2];
        for (int second = 0; second < 2; second++) {
            vec4 value = unpackSamples(octet.of[c % ROOM], second == 1) - zeros[c];
            value = value / max(gains[second], LEAST_GAIN) + zeros[c];
            halves[second] = uvec4(ivec4(clamp(value + 0.5, 0.0, 65535.0)));
        }
        found[c] = uvec4(halves[0].xz, halves[1].xz) | uvec4(halves[0].yw, halves[1].yw) << 16;
    }
    octets = found;
}
