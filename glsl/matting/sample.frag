#version 330 core
// The first alpha. Rays from an unknown pixel find known colours of the object and the background.
// Each pair of those gives an alpha, and counts by how near it is and how well its mix fits.

#include "common/image.glsl"
#include "matting/band.glsl"

const int RAYS = 8, RAY_STEPS = 28;
const float NOISE = 3e-5;       // the squared misfit that is as good as none
const float FIT_RATE = 300.0;   // a pair fits if its contrast is this many times its misfit
const float VARIANCE_RATE = 500.0;
const float TRUST = 0.06;       // in pairs that fit and agree, where a window's weight is 1
const float MASK_TRUST = 1e-3;  // in the mask, which decides where the colours cannot
// The weight of |a|^2 in a window. It rises where the two sides are alike, or alpha would follow noise.
const float EPSILON = 2e-6, FLAT_EPSILON = 1e-3, FLAT_CONTRAST = 1e-3;
const float COSINES[9] = float[](1.0, 0.98079, 0.92388, 0.83147, 0.70711, 0.55557, 0.38268, 0.19509, 0.0);

uniform sampler2D trimap;
uniform vec2 levels;

layout(location = 0) out vec4 sampled[4];

vec3 colourAt(ivec2 pixel)
{
    return saturate((imageNear(pixel) - levels.x) * (1.0 / (levels.y - levels.x))).rgb;
}

// The first known pixel along a ray, and its nearness: above 0 for the object, below 0 for the
// background, and 0 for none. Neighbouring pixels turn their rays differently.
vec4 march(ivec2 from, int ray)
{
    int turn = (from.x & 1) + 2 * (from.y & 1) + 4 * (ray & 1);
    vec2 axis = vec2(COSINES[turn], COSINES[8 - turn]);
    vec2 way = ((ray & 4) != 0 ? -1.0 : 1.0) * ((ray & 2) != 0 ? vec2(-axis.y, axis.x) : axis);
    for (int i = 0, reach = 1; i < RAY_STEPS; i++, reach += 1 + reach / 4) {
        ivec2 pixel = ivec2(floor(vec2(from) + 0.5 + float(reach) * way));
        if (any(greaterThanEqual(uvec2(pixel), uvec2(textureSize(trimap, 0)))))
            break;
        int value = int(255.0 * texelFetch(trimap, pixel, 0).r + 0.5);
        if (!isUnknown(value))
            return vec4(colourAt(pixel), (value == KNOWN_IN ? 1.0 : -1.0) / float(reach));
    }
    return vec4(0.0);
}

void main()
{
    Entry entry = ownEntry();
    vec3 own = colourAt(entry.pixel);
    float masked = float(entry.value >= UNKNOWN_IN);
    vec4 found[RAYS];
    for (int ray = 0; ray < RAYS; ray++)
        found[ray] = isUnknown(entry.value) ? march(entry.pixel, ray) : vec4(0.0);

    const float NONE = 1e-12;
    vec3 objects = NONE * own, grounds = NONE * own;
    vec4 sums = NONE * vec4(1.0, masked, masked, 0.0); // of weights, alphas, squares and fits
    for (int pair = 0; pair < RAYS * RAYS; pair++) {
        vec4 object = found[pair / RAYS], ground = found[pair % RAYS];
        vec3 span = object.rgb - ground.rgb;
        float contrast = dot(span, span);
        float alpha = clamp(dot(own - ground.rgb, span) / (contrast + 1e-6), 0.0, 1.0);
        vec3 error = own - ground.rgb - alpha * span;
        float misfit = dot(error, error) + NOISE;
        float weight = max(object.a, 0.0) * max(-ground.a, 0.0) / (misfit * misfit) * 1e-4;
        sums += weight * vec4(1.0, alpha, alpha * alpha, contrast / (contrast + FIT_RATE * misfit));
        objects += weight * object.rgb;
        grounds += weight * ground.rgb;
    }
    vec4 means = sums / sums.x;
    float trust = TRUST * means.w * means.w / (1.0 + VARIANCE_RATE * max(means.z - means.y * means.y, 0.0));
    float weight = trust + MASK_TRUST;
    float target = (trust * means.y + MASK_TRUST * masked) / weight;
    vec3 gap = (objects - grounds) / sums.x;
    float contrast = dot(gap, gap) / FLAT_CONTRAST;
    float flatness = sums.x > 2.0 * NONE ? 1.0 / (1.0 + contrast * contrast) : 0.0;
    sampled = vec4[](vec4(own, target), vec4(target, target, weight, EPSILON + FLAT_EPSILON * flatness),
                     vec4(objects / sums.x, 0.0), vec4(grounds / sums.x, 0.0));
}
