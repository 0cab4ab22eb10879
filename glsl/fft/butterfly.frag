#version 330 core
// One of Stockham's passes: the sum of `radix` inputs times the powers of a twiddle, by Horner's
// rule.

#include "fft/complex.glsl"

uniform sampler2D values, table;
uniform ivec2 axis; // (1, 0) or (0, 1)
uniform int row;    // of the table
uniform int radix;
uniform int gap; // between the inputs

out vec4 sum;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec3 entry = texelFetch(table, ivec2(here.x * axis.x + here.y * axis.y, row), 0).xyz;
    ivec2 first = here * axis.yx + int(entry.z) * axis;
    sum = vec4(0.0);
    for (int i = radix - 1; i >= 0; i--)
        sum = times(sum, entry.xy) + texelFetch(values, first + i * gap * axis, 0);
}
