// The phase that a pass works on. None of a site's eight neighbours is of its own phase.

uniform int phase; // x mod 2 + 2 * (y mod 2)

// A site has a neighbour at its own position in each other phase, and the rest one step this way.
ivec2 toward()
{
    return 2 * ivec2(phase & 1, phase >> 1) - 1;
}

bool inside(ivec2 texel, ivec2 size)
{
    return all(lessThan(uvec2(texel), uvec2(size)));
}

// Moves quads along by one site, taking the missing site from the quads next to them.
uvec4 stepSideways(uvec4 quads, uvec4 next)
{
    return toward().x > 0 ? (quads >> 8) | (next << 24) : (quads << 8) | (next >> 24);
}
