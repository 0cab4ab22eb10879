// A cell is a mean over a grid of samples, whose weights fall linearly to the middle of the next.

const int SAMPLES = 6; // along a cell's side

float tent(int n)
{
    return (float(SAMPLES) - abs(float(n - SAMPLES) + 0.5)) / float(SAMPLES * SAMPLES);
}

// Where sample n of a cell lies in a grid of that length.
int samplePlace(int cell, int n, int grid)
{
    return clamp(cell * SAMPLES - SAMPLES / 2 + n, 0, grid - 1);
}
