/* Counts the pairs of words, one from each of two lists, that share no bit. */
#ifndef BT_QUEENS_JOIN_SIEVE_H
#define BT_QUEENS_JOIN_SIEVE_H

#include "base/stop.h"
#include "queens/join/mask_list.h"
#include "queens/kernels/kernel.h"

typedef struct bt_sieve {
    const bt_kernel *kernel;
    bt_stop *stop;
    size_t narrow_limit;
    uint64_t narrow_pairs; /* lists with more pairs than this are split while still wide */
    uint32_t *pools[2];    /* narrow_limit words each */
    uint32_t *streams;     /* BT_STREAMS times that */
    void *tables;
} bt_sieve;

enum { BT_STREAMS = 4 };

/* Needs the first four fields set. The caller closes it, even on failure. */
bt_status bt_sieve_open(bt_sieve *sieve, bt_error *error);
void bt_sieve_close(bt_sieve *sieve);

/* Reorders both lists, which hold fewer than 2^32 words each. */
bt_status bt_sieve_count(bt_sieve *sieve, bt_span first, bt_span second, uint64_t *pairs);

/* The same for the narrow lists at pools[0] and streams. The count is short after a stop. */
uint64_t bt_sieve_count_narrow(bt_sieve *sieve, size_t pool_length, size_t stream_length,
                               uint32_t live);

static inline bool bt_sieve_stopped(const bt_sieve *sieve)
{
    return bt_stop_requested(sieve->stop);
}

#endif
