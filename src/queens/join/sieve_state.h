/* One worker's buffers and limits for the sieve, which its wide and narrow stages share. */
#ifndef BT_QUEENS_JOIN_SIEVE_STATE_H
#define BT_QUEENS_JOIN_SIEVE_STATE_H

#include "base/stop.h"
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

static inline bool bt_sieve_stopped(const bt_sieve *sieve)
{
    return bt_stop_requested(sieve->stop);
}

#endif
