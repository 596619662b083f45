/*
 * The weights of Boussemart and others' dom/wdeg heuristic. A constraint gains
 * weight each time that it fails, and a search branches on the one with the
 * fewest choices for its weight. Later failures weigh more, so the search
 * follows what is hard where it is now.
 */
#ifndef BT_SEARCH_FAILURE_WEIGHTS_H
#define BT_SEARCH_FAILURE_WEIGHTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bt_failure_weights {
    float *of; /* by constraint; each starts at 1 */
    size_t count;
    float bump; /* starts at 1 */
} bt_failure_weights;

/* Returns true if all the weights have been scaled down, so as not to overflow. */
static inline bool bt_failure_weights_bump(bt_failure_weights *weights, size_t failed)
{
    weights->of[failed] += weights->bump *= 1.0005F;
    if (weights->bump < 1e20F)
        return false;
    weights->bump *= 1e-20F;
    for (size_t i = 0; i < weights->count; i++)
        weights->of[i] = weights->of[i] * 1e-20F + weights->bump;
    return true;
}

#endif
