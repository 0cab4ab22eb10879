#version 330 core
// The linear function of colour that best gives alpha in a 3x3 window: a, and then b.

#include "matting/band.glsl"

uniform sampler2DArray alphas;

out vec4 line;

void main()
{
    Entry entry = ownEntry();
    float epsilon = texelFetch(alphas, ivec3(gl_FragCoord.xy, 1), 0).w; // and so the least pivot
    vec4 values[9];
    vec4 mean = vec4(0.0);
    for (int n = 0; n < 9; n++) {
        values[n] = texelFetch(alphas, ivec3(neighbour(entry, n), 0), 0);
        mean += values[n];
    }
    mean *= 1.0 / 9.0;
    // The normal equations, with their right side last. Elimination is stable where an inverse is not.
    mat3x4 rows = mat3x4(epsilon);
    for (int n = 0; n < 9; n++)
        rows += outerProduct(values[n] - mean, values[n].rgb - mean.rgb);
    rows[0] /= rows[0].x;
    rows[1] -= rows[1].x * rows[0];
    rows[2] -= rows[2].x * rows[0];
    rows[1] /= max(rows[1].y, epsilon);
    rows[2] -= rows[2].y * rows[1];
    vec3 a = vec3(0.0, 0.0, rows[2].w / max(rows[2].z, epsilon));
    a.y = rows[1].w - rows[1].z * a.z;
    a.x = rows[0].w - rows[0].y * a.y - rows[0].z * a.z;
    line = entry.hasWindow ? vec4(a, mean.a - dot(a, mean.rgb)) : vec4(0.0);
}
