/* Queens by bit masks, for the plug-in and for the direct recursion that it is measured against. */
#ifndef BENCH_QUEENS_RULES_H
#define BENCH_QUEENS_RULES_H

#include <stdint.h>

enum { SIZE_LIMIT = 31 };

typedef struct attacks {
    uint32_t columns, rising, falling;
} attacks;

static inline uint32_t open_squares(attacks now, uint32_t all)
{
    return all & ~(now.columns | now.rising | now.falling);
}

static inline attacks attacks_after(attacks now, uint32_t queen)
{
    return (attacks){now.columns | queen, (now.rising | queen) << 1, (now.falling | queen) >> 1};
}

#endif
