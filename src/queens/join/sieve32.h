/* The sieve's last stage, which counts the disjoint pairs between two lists of 32-bit words. */
#ifndef BT_QUEENS_JOIN_SIEVE32_H
#define BT_QUEENS_JOIN_SIEVE32_H

#include "queens/join/sieve_state.h"

/* The lists are at pools[0] and streams. The count is short after a stop. */
uint64_t bt_sieve_count_narrow(bt_sieve *sieve, size_t pool_length, size_t stream_length,
                               uint32_t live);

#endif
