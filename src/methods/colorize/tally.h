/* What a pixel keeps of the rounds that are over. glsl/colorize/tally.glsl has the same. */
#ifndef QD_METHODS_COLORIZE_TALLY_H
#define QD_METHODS_COLORIZE_TALLY_H

/* Shares that are this near count as equal, so that rounding does not pick the winner. */
#define QD_TIE 0.02F

/* Each round gives two shares, which are numbered on from those before. */
typedef struct qd_tally {
    float sum, largest;
    float winner; /* the number of the largest */
} qd_tally;

static inline qd_tally qd_tally_add(qd_tally tally, const float shares[2], int round)
{
    for (int c = 0; c < 2; c++) {
        tally.sum += shares[c];
        if (shares[c] > tally.largest + QD_TIE)
            tally = (qd_tally){tally.sum, shares[c], (float)(2 * round + c)};
    }
    return tally;
}

#endif
