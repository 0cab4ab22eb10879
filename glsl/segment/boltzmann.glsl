// Energies as probabilities at a temperature. Needs CLASSES.

uniform float temperature;

// Replaces each energy U by exp(-U / T), up to a common factor, and returns their sum. The least
// energy is subtracted first, so the sum is at least 1 however large the energies are.
vec4 toWeights(inout vec4 values[CLASSES])
{
    const float LOG2_E = 1.442695;
    vec4 least = values[0];
    for (int k = 1; k < CLASSES; k++)
        least = min(least, values[k]);
    vec4 total = vec4(0.0);
    for (int k = 0; k < CLASSES; k++) {
        values[k] = exp2(max((least - values[k]) * (LOG2_E / temperature), -60.0));
        total += values[k];
    }
    return total;
}
