/*
 * What is known of subtrees, by their keys, for all threads at once, in
 * bounded memory. Keys are kept whole, so what it gives is exact. What has not
 * been used for longest is forgotten first.
 */
#ifndef BT_SEARCH_MEMO_H
#define BT_SEARCH_MEMO_H

#include "base/limb.h"

#include <backtrack/count.h>
#include <backtrack/search.h>
#include <stdatomic.h>

typedef struct bt_memo bt_memo;

/* It takes memory only as it fills. NULL without memory. */
bt_memo *bt_memo_new(size_t memory, unsigned threads);
void bt_memo_free(bt_memo *memo);

/* The memory that it has taken. No other thread may be using it. */
size_t bt_memo_bytes(const bt_memo *memo);

typedef struct bt_memo_value {
    bt_limb *words;
    size_t length;
} bt_memo_value;

/* Passes the key's value to `read`, which may not keep it or use the memo. `hit` says whether it
 * is known. */
typedef bt_status bt_memo_reader(void *context, bt_memo_value value, bt_error *error);
bt_status bt_memo_read(bt_memo *memo, bt_key key, bt_memo_reader *read, void *context, bool *hit,
                       bt_error *error);

/* It may decline, for want of room. It replaces a value only by one of the same length. */
void bt_memo_write(bt_memo *memo, bt_key key, bt_memo_value value);

/* The nodes that a value should save, to be worth writing. It is 0 unless memory is short. */
const atomic_uint *bt_memo_least_effort(const bt_memo *memo);

/* The same two, for a memo of counts. The first adds to `total`. */
bt_status bt_memo_lookup(bt_memo *memo, bt_key key, bt_count *total, bool *hit, bt_error *error);
void bt_memo_store(bt_memo *memo, bt_key key, const bt_count *count);

#endif
