/* Seeded random numbers: a stream for the CPU, and the noise table behind the random texture. */
#ifndef QD_CORE_RANDOM_H
#define QD_CORE_RANDOM_H

#include <stdint.h>

#include "core/simd.h"

typedef struct qd_random {
    uint64_t state; /* start it at the seed */
} qd_random;

uint64_t qd_random_next(qd_random *random);
double qd_random_unit(qd_random *random);                    /* in [0, 1) */
uint32_t qd_random_below(qd_random *random, uint32_t bound); /* in [0, bound) */

/* glsl/common/random.glsl mirrors the rest of this file, so both back ends draw alike. */

enum { QD_NOISE_SIDE = 64 };

typedef struct qd_noise {
    uint32_t words[QD_NOISE_SIDE][QD_NOISE_SIDE];
} qd_noise;

/* One pass's way of reading the table. Read the same way twice, it gives the same numbers. */
typedef struct qd_shuffle {
    uint32_t x, y, word;
} qd_shuffle;

void qd_noise_fill(qd_noise *noise, qd_random *random);
qd_shuffle qd_shuffle_next(qd_random *random);

QD_INLINE uint32_t qd_noise_word(const qd_noise *noise, qd_shuffle shuffle, int x, int y)
{
    const uint32_t row = ((uint32_t)y + shuffle.y) % QD_NOISE_SIDE;
    return noise->words[row][((uint32_t)x + shuffle.x) % QD_NOISE_SIDE] ^ shuffle.word;
}

/* A number strictly between 0 and 1. Sites that share a word differ by their index. */
QD_INLINE float qd_noise_unit(uint32_t word, uint32_t index)
{
    uint32_t bits = word + index * 0x9e3779b9U;
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return ((float)(int32_t)(bits >> 9) + 0.5F) / 8388608.0F;
}

#endif
