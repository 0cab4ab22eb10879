/* FNV-1a, for telling whether things have changed. */
#ifndef QD_CORE_HASH_H
#define QD_CORE_HASH_H

#include <stdint.h>
#include <string.h>

#define QD_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t qd_hash(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* With its end, so that "ab" and "c" differ from "a" and "bc". NULL counts as empty. */
static inline uint64_t qd_hash_text(uint64_t hash, const char *text)
{
    return qd_hash(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

#endif
