#version 330 core
// Disparity as colours, from blue for the farthest to red for the nearest.

uniform sampler2D disparity;
uniform sampler2D extent; // one texel: the maxima of extent.frag
uniform vec3 ramp[7];

out vec4 colour;

const float OFFSET = 32768.0;

void main()
{
    vec2 ends = (texelFetch(extent, ivec2(0), 0).xy - OFFSET) * vec2(-1.0, 1.0);
    float own = texelFetch(disparity, ivec2(gl_FragCoord.xy), 0).r;
    float place = 6.0 * clamp((own - ends.x) / max(ends.y - ends.x, 1.0), 0.0, 1.0);
    int stop = min(int(place), 5);
    colour = vec4(mix(ramp[stop], ramp[stop + 1], place - float(stop)) / 255.0, 1.0);
}
