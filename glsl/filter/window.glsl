// The mean of term(n) under a Gaussian window, or a flat one if the falloff is 0.

uniform int radius;
uniform float falloff;

vec4 term(int n);

vec4 windowMean()
{
    vec4 sum = vec4(0.0);
    float total = 1.0;
    for (int n = radius; n > 0; n--) {
        float weight = exp(-falloff * float(n * n));
        sum += weight * (term(-n) + term(n));
        total += 2.0 * weight;
    }
    return (sum + term(0)) / total;
}
