#include "core/random.h"

/* SplitMix64 (Steele, Lea and Flood): any seed is a good one, 0 included. */
uint64_t qd_random_next(qd_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

double qd_random_unit(qd_random *random)
{
    return (double)(qd_random_next(random) >> 11) * 0x1p-53;
}

uint32_t qd_random_below(qd_random *random, uint32_t bound)
{
    return (uint32_t)(((qd_random_next(random) >> 32) * bound) >> 32);
}

void qd_noise_fill(qd_noise *noise, qd_random *random)
{
    for (int y = 0; y < QD_NOISE_SIDE; y++)
        for (int x = 0; x < QD_NOISE_SIDE; x++)
            noise->words[y][x] = (uint32_t)qd_random_next(random);
}

qd_shuffle qd_shuffle_next(qd_random *random)
{
    const uint64_t bits = qd_random_next(random);
    return (qd_shuffle){.x = (uint32_t)(bits >> 32) % QD_NOISE_SIDE,
                        .y = (uint32_t)(bits >> 48) % QD_NOISE_SIDE,
                        .word = (uint32_t)bits};
}
