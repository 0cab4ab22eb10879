#version 330 core
// Each tile becomes what lies round its point. One with no pose stays as it is.

#include "track/pose.glsl"

out float value;

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int side = 2 * reach + 3;
    vec4 pose = texelFetch(poses, texel / side, 0);
    if (pose.zw == vec2(0.0))
        discard;
    value = sampleAt(pose, vec2(texel % side - reach - 1));
}
