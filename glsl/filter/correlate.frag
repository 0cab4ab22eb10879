#version 330 core
// Lays a kernel on the image. Alpha stays as it is.

#include "common/image.glsl"

uniform sampler2D kernel;
uniform float gain, offset;

out vec4 filtered;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy), size = textureSize(kernel, 0);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++) {
            float weight = texelFetch(kernel, ivec2(x, y), 0).r;
            if (weight != 0.0)
                sum += weight * imageNear(here + ivec2(x, y) - size / 2).rgb;
        }
    }
    filtered = asStored(vec4(gain * sum + offset, imageAt(here).a));
}
