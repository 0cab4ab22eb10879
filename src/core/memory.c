#include "core/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void *qd_large_array(size_t count, size_t size)
{
    char *array = calloc(count, size);
#ifdef MADV_HUGEPAGE
    const size_t huge = 2 << 20;
    const size_t skipped = -(uintptr_t)array % huge;
    if (array && count * size >= skipped + huge)
        madvise(array + skipped, (count * size - skipped) / huge * huge, MADV_HUGEPAGE);
#endif
    return array;
}
