#version 330 core
// Adds some of the template's rows to its correlation with a window.

uniform sampler2D values, weights, windows, earlier;
uniform ivec2 rows; // the first and the end

out float sum;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec3 mean = texelFetch(windows, here, 0).rgb;
    int width = textureSize(weights, 0).x;
    sum = rows.x > 0 ? texelFetch(earlier, here, 0).r : 0.0;
    for (int y = rows.x; y < rows.y; y++) {
        float row = 0.0;
        for (int x = 0; x < width; x++)
            row += dot(texelFetch(weights, ivec2(x, y), 0).rgb,
                       texelFetch(values, here + ivec2(x, y), 0).rgb - mean);
        sum += row;
    }
}
