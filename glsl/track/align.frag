#version 330 core
// Fits one template to the level by Gauss-Newton steps, with the template's own gradient. The left
// of two fragments gives the pose, and the right how well it fits.

#include "track/pose.glsl"

const int ITERATIONS = 10;

uniform sampler2D templates;

out vec4 result;

struct Sums {
    mat4 matrix;
    vec4 side;
    vec4 moments; // of 1, the template's square, the picture's square and their product
    vec3 tensor;  // of the gradient, with no regard to misfits
};

float templateAt(ivec2 texel)
{
    return texelFetch(templates, texel, 0).r;
}

Sums sumWindow(ivec2 middle, vec4 pose, float gain)
{
    Sums sums = Sums(mat4(0.0), vec4(0.0), vec4(1e-3, 0.0, 0.0, 0.0), vec3(0.0));
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            ivec2 texel = middle + ivec2(x, y);
            vec4 around = vec4(templateAt(texel + ivec2(1, 0)), templateAt(texel + ivec2(0, 1)),
                               templateAt(texel - ivec2(1, 0)), templateAt(texel - ivec2(0, 1)));
            float own = templateAt(texel), seen = sampleAt(pose, vec2(x, y));
            if (seen == ABSENT || own == ABSENT || any(equal(around, vec4(ABSENT))))
                continue;
            vec2 g = (around.xy - around.zw) / 2.0, offset = vec2(x, y) / float(reach);
            vec4 slope = vec4(g, dot(g, offset), g.y * offset.x - g.x * offset.y);
            float e = seen / gain - own, window = exp(-2.0 * dot(offset, offset));
            float weight = window / sqrt(1.0 + e * e / 9.0);
            sums.matrix += outerProduct(weight * slope, slope);
            sums.side += weight * e * slope;
            sums.moments += window * vec4(1.0, own * own, seen * seen, own * seen);
            sums.tensor += window * g.xxy * g.xyy;
        }
    }
    return sums;
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy), point = texel / ivec2(2, 1);
    vec4 pose = texelFetch(poses, point, 0), fit = vec4(0.0);
    float gain = 1.0;
    for (int i = 0; i < ITERATIONS && pose.zw != vec2(0.0); i++) {
        Sums sums = sumWindow(point * (2 * reach + 3) + reach + 1, pose, gain);
        vec3 moments = sums.moments.yzw / sums.moments.x + 1.0; // the 1 is for a plain window
        vec3 tensor = sums.tensor / sums.moments.x;
        gain = sqrt(moments.y / moments.x);
        fit.x = moments.z / (gain * moments.x);
        fit.y = 2.0 * moments.x * (1.0 - fit.x);
        fit.z = (tensor.x + tensor.z - length(vec2(tensor.x - tensor.z, 2.0 * tensor.y))) / 2.0;
        float damping = 1.0 + 0.002 * (sums.matrix[0][0] + sums.matrix[1][1]);
        vec4 further = clamp(inverse(sums.matrix + mat4(damping)) * sums.side, -1.0, 1.0);
        pose.xy -= scale * times(pose.zw, further.xy);
        pose.zw -= times(pose.zw, further.zw) / float(reach);
        if (i > 0 && dot(further, further) < 1e-4)
            break;
    }
    result = texel.x % 2 == 0 ? pose : fit;
}
