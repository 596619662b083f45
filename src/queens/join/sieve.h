/* Counts the pairs of words, one from each of two lists, that share no bit. */
#ifndef BT_QUEENS_JOIN_SIEVE_H
#define BT_QUEENS_JOIN_SIEVE_H

#include "queens/join/mask_list.h"
#include "queens/join/sieve_state.h"

/* Reorders both lists, which hold fewer than 2^32 words each. */
bt_status bt_sieve_count(bt_sieve *sieve, bt_span first, bt_span second, uint64_t *pairs);

#endif
