/*
 * Visits the numbers below a count in steps of the golden ratio, so that any
 * stretch of the visits is a fair sample. FROZEN: this orders units.
 */
#ifndef BT_BASE_STRIDE_H
#define BT_BASE_STRIDE_H

#include <stdbool.h>
#include <stdint.h>

static inline bool bt_share_a_factor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b, b = rest;
    }
    return a != 1;
}

/* A step that visits each number once. The count is not 0. */
static inline uint64_t bt_golden_stride(uint64_t count)
{
    uint64_t stride = (uint64_t)((double)count * 0.6180339887498949);
    while (bt_share_a_factor(stride, count))
        stride++;
    return stride;
}

static inline uint64_t bt_stride_place(uint64_t visit, uint64_t stride, uint64_t count)
{
    __extension__ typedef unsigned __int128 product;
    return (uint64_t)((product)visit * stride % count);
}

#endif
