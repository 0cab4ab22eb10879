// The colour mixtures of the object and of the background, as src/solvers/cut/mixture.h has them.

const int COMPONENTS = 5;
const float MOST_COST = 16.0, MOST_ODDS = 8.0;

uniform vec4 mixtures[2 * 3 * COMPONENTS];

float colourCost(int first, vec3 colour)
{
    float least = MOST_COST;
    for (int k = first; k < first + 3 * COMPONENTS; k += 3) {
        vec3 d = colour - mixtures[k].xyz;
        vec4 w = mixtures[k + 1];
        vec3 u = vec3(w.x * d.x, dot(w.yz, d.xy), w.w * d.x + dot(mixtures[k + 2].xy, d.yz));
        least = min(least, mixtures[k].w + dot(u, u));
    }
    return least;
}

// The log odds against the object.
float colourOdds(vec3 colour)
{
    return clamp(colourCost(0, colour) - colourCost(3 * COMPONENTS, colour), -MOST_ODDS, MOST_ODDS);
}
