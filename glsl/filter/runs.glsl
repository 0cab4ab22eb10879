// A blur keeps a run of so many pixels in the layers of one texel, as in filter_gl.c.

const int RUN_BITS = 3, RUN = 1 << RUN_BITS;
