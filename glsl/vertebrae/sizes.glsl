// As in src/methods/vertebrae/steps.h.

const int RIDGE_WINDOW = 4, RIDGE_NARROWEST = 4, RIDGE_WIDEST = 8;
const int STRIP_WINDOW = 8, WALL_STRIDE = 4;
const int DISC_HALF = 24, PLATE_HALF = 17, TILTS = 9;
const ivec2 PEDICLE_BAND = ivec2(14, 24), RIB_BAND = ivec2(28, 44);
const float LEAN_COSINE = 0.894427, BAR_WEIGHT = 0.4, TILT_STEP = 0.06;
