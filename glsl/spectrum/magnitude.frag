#version 330 core
// The root mean square of the channels' magnitudes, in levels.

uniform sampler2D redGreen, blue;
uniform int channels;
uniform float level;

out vec4 magnitude;

void main()
{
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 pair = texelFetch(redGreen, here, 0) / level;
    vec2 third = channels > 1 ? texelFetch(blue, here, 0).xy / level : vec2(0.0);
    magnitude = vec4(sqrt((dot(pair, pair) + dot(third, third)) / float(channels)));
}
