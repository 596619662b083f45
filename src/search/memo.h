/* The counts of subtrees by their keys, for all threads at once, in bounded memory. Keys are kept
 * whole, so what it gives is exact. What has not been used for longest is forgotten first. */
#ifndef BT_SEARCH_MEMO_H
#define BT_SEARCH_MEMO_H

#include <backtrack/count.h>
#include <backtrack/search.h>

typedef struct bt_memo bt_memo;

/* It takes memory only as it fills. NULL without memory. */
bt_memo *bt_memo_new(size_t memory, unsigned threads);
void bt_memo_free(bt_memo *memo);

/* Adds the key's count to `total`. `hit` says whether it is known. */
bt_status bt_memo_lookup(bt_memo *memo, bt_key key, bt_count *total, bool *hit, bt_error *error);

/* It may decline, for want of room. */
void bt_memo_store(bt_memo *memo, bt_key key, const bt_count *count);

#endif
