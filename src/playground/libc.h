/* Emscripten's libc has no qsort_r, so every file is compiled with this header first. */
#ifndef BT_PLAYGROUND_LIBC_H
#define BT_PLAYGROUND_LIBC_H

#include <stddef.h>

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *first, const void *second, void *context), void *context);

#endif
