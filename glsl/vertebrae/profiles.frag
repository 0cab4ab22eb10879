#version 330 core
// Means of the gradient along a strip: across its middle at each tilt, over the pedicles, and over
// the ribs.

#include "common/near.glsl"
#include "vertebrae/sizes.glsl"

uniform sampler2D values;

out float mean;

float down(int fromMiddle, int rows)
{
    return near(values, ivec2(2 * DISC_HALF + fromMiddle - here().x, rows)).y;
}

void main()
{
    int column = here().x;
    mean = 0.0;
    if (column < TILTS) {
        for (int u = -PLATE_HALF; u <= PLATE_HALF; u++) {
            float shift = float((column - TILTS / 2) * u) * TILT_STEP;
            int rows = int(floor(shift));
            mean += mix(down(u, rows), down(u, rows + 1), shift - float(rows));
        }
        mean /= float(2 * PLATE_HALF + 1);
    } else {
        ivec2 band = column == TILTS ? PEDICLE_BAND : RIB_BAND;
        for (int u = band.x; u < band.y; u++)
            mean += down(-u, 0) + down(u, 0);
        mean /= float(2 * (band.y - band.x));
    }
}
