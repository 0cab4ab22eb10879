#version 330 core
// How much better than its flow a pixel's proposal fits, in each direction.

#include "common/near.glsl"
#include "variational/proposal.glsl"

uniform sampler2D first, second;

out vec2 gains;

// How far the other frame's detail is from the pixel's own, in deviations, up to one.
float misfit(sampler2D own, sampler2D other, vec2 move)
{
    vec2 to = vec2(here()) + move, last = vec2(textureSize(other, 0) - 1);
    ivec2 corner = ivec2(clamp(to, vec2(0.0), last - 1.0));
    vec2 part = to - vec2(corner);
    vec2 rows = mix(texelFetch(other, corner, 0).xy, texelFetch(other, corner + ivec2(1, 0), 0).xy, part.x);
    float gap = abs(mix(rows.x, rows.y, part.y) - near(own, ivec2(0)).r) * (255.0 / 50.0);
    return to == clamp(to, vec2(0.0), last) ? min(gap, 1.0) : 0.3;
}

void main()
{
    vec4 both = near(flows, ivec2(0)), proposed = proposals(both);
    gains = vec2(misfit(first, second, both.xz) - misfit(first, second, proposed.xz),
                 misfit(second, first, both.yw) - misfit(second, first, proposed.yw));
}
