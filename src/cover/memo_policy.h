/* One thread's tally of solutions, and its use of the memo.
 *
 * Nodes fall into classes by how much they still need. Each class keeps an account in units of
 * work: a lookup costs, and a hit earns what a subtree of that class has lately taken. The memo is
 * used for a class only while it is in credit. A trickle of credit lets every class try again, so
 * where the memo is of no use it costs a small and fixed share of the time. */
#ifndef BT_COVER_MEMO_POLICY_H
#define BT_COVER_MEMO_POLICY_H

#include "search/memo.h"

#include "cover/method.h"

#include <backtrack/cover.h>

/* A unit of work is about a nanosecond. */
typedef struct bt_node_class {
    int64_t credit;
    int64_t work; /* of a subtree that was searched: a moving average */
} bt_node_class;

enum { BT_NODE_CLASSES = 256 };

typedef struct bt_memo_policy {
    bt_memo *memo; /* NULL for none */
    bt_cover_memo policy;
    bool listing; /* then only subtrees without a solution can be skipped */
    uint64_t work, funded_at, hits;
    uint64_t fresh;      /* solutions not yet in a tally */
    uint64_t unreported; /* solutions since the owner last cleared this; it saturates */
    bt_node_class classes[BT_NODE_CLASSES];

    /* The nodes that are to be remembered, from 1. The first entry is the task's. */
    struct bt_pending {
        bt_count *solutions;
        size_t key; /* where it starts */
    } * pending;
    size_t depth, pending_count, pending_capacity, count_bytes;
    uint32_t *keys; /* theirs end to end, and then the one being written */
    size_t keys_length, keys_capacity, key_start;
    size_t next_word; /* of the key being written */
    uint64_t last_word;
} bt_memo_policy;

/* Close it even if it fails to open. */
bt_status bt_memo_policy_open(bt_memo_policy *memo_policy, bt_memo *memo, bt_cover_memo policy,
                              bool listing, bt_error *error);
void bt_memo_policy_close(bt_memo_policy *memo_policy);
size_t bt_memo_policy_bytes(const bt_memo_policy *memo_policy);

/* To be called now and then. It moves the fresh solutions to a tally, and gives out credit. */
bt_status bt_memo_policy_flush(bt_memo_policy *memo_policy, bt_error *error);

static inline void bt_node_class_note(bt_node_class *kind, uint64_t work)
{
    kind->work += ((int64_t)work - kind->work) / 8;
}

/* A key is the live options, and then each ranged item that has some. `parts` is at least the calls
 * that follow. Words come in order, and those left out are empty. */
bt_status bt_cover_key_begin(bt_memo_policy *memo_policy, size_t parts, bt_error *error);
void bt_cover_key_put_words(bt_memo_policy *memo_policy, size_t first, const uint64_t *words,
                            size_t count);
void bt_cover_key_end_words(bt_memo_policy *memo_policy);
void bt_cover_key_put_item(bt_memo_policy *memo_policy, uint32_t item, uint32_t need,
                           uint32_t room);

/* Looks the key up. A `hit` settles the node; otherwise bt_memo_policy_leave must
 * follow. `effort` is what the key cost. */
bt_status bt_memo_policy_enter(bt_memo_policy *memo_policy, bt_node_class *kind, size_t effort,
                               bool *hit, bt_error *error);
/* `whole` is false if some of the node's subtree was left to others. */
bt_status bt_memo_policy_leave(bt_memo_policy *memo_policy, bool whole, bt_error *error);

#endif
