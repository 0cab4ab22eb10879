/* Support for CPU loops that vectorise. */
#ifndef QD_CORE_SIMD_H
#define QD_CORE_SIMD_H

#include <stdint.h>
#include <string.h>

/* Compiles a function twice and lets the loader pick AVX2 where the processor has it. FMA stays
 * off, so that both versions give the same bytes. OpenMP moves a parallel region out of its
 * function: put the region around the call, not inside. AddressSanitizer keeps loops from
 * vectorising, so there one version is enough. */
#if defined(__x86_64__) && defined(__ELF__) && !defined(__SANITIZE_ADDRESS__)
#define QD_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define QD_VECTORISED
#endif

/* The same with AVX-512 too, for the few functions that repay the time to compile a third. */
#if defined(__x86_64__) && defined(__ELF__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__)
#define QD_WIDELY_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define QD_WIDELY_VECTORISED QD_VECTORISED
#endif

/* For the helpers of such a function, which must be compiled into each version. */
#define QD_INLINE static inline __attribute__((always_inline))

/* Before a loop whose iterations share no memory. `omp simd` says that too, but under it GCC keeps
 * the loop's structs in memory, which halves the FFT's speed. */
#ifdef __clang__
#define QD_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define QD_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

/* Unlike fminf(), this is one instruction. */
QD_INLINE float qd_least(float a, float b)
{
    return a < b ? a : b;
}

QD_INLINE float qd_most(float a, float b)
{
    return a > b ? a : b;
}

/* The least and the greatest of any four cannot be it. */
QD_INLINE float qd_median_of_five(float a, float b, float c, float d, float e)
{
    const float low = qd_most(qd_least(a, b), qd_least(c, d));
    const float high = qd_least(qd_most(a, b), qd_most(c, d));
    return qd_most(qd_least(low, high), qd_least(qd_most(low, high), e));
}

/* NaN becomes 0. */
QD_INLINE float qd_saturate(float value)
{
    return qd_least(qd_most(value, 0.0F), 1.0F);
}

QD_INLINE uint32_t qd_bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

QD_INLINE float qd_float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 2^x for x <= 0, to a relative 4e-6. The floor keeps results clear of slow denormals. */
QD_INLINE float qd_exp2_negative(float x)
{
    /* GCC turns a clamp of floats into a branch, but not a minimum of their bits. */
    const uint32_t floor = qd_bits_of(-60.0F);
    x = qd_float_of(qd_bits_of(x) < floor ? qd_bits_of(x) : floor);
    const int32_t whole = (int32_t)(x - 0.5F);
    const float f = x - (float)whole;
    /* The Taylor series of 2^f, for |f| <= 1/2. */
    const float tail = 0.05550411F + f * (0.009618129F + f * 0.001333356F);
    const float series = 1.0F + f * (0.6931472F + f * (0.2402265F + f * tail));
    return series * qd_float_of((uint32_t)(whole + 127) << 23);
}

#endif
