/* Repeatable random numbers: Steele, Lea and Flood's SplitMix64. */
#ifndef BT_BASE_RANDOM_H
#define BT_BASE_RANDOM_H

#include <stdint.h>

typedef struct bt_random {
    uint64_t state; /* any seed will do */
} bt_random;

static inline uint64_t bt_random_next(bt_random *random)
{
    uint64_t mixed = random->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

/* From 0 to bound - 1. */
static inline int bt_random_below(bt_random *random, int bound)
{
    return (int)((bt_random_next(random) >> 32) * (uint64_t)bound >> 32);
}

#endif
