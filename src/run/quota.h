/* The one way out for solutions: it passes them to the caller's visit, and stops at the limit. It
 * is for one thread at a time, so a search that has several holds a lock. */
#ifndef BT_RUN_QUOTA_H
#define BT_RUN_QUOTA_H

#include <backtrack/run.h>

/* Set the first three fields, each of which may be 0. */
typedef struct bt_quota {
    uint64_t limit;
    bt_solution_visit *visit;
    void *context;

    uint64_t found;  /* at most the limit, if there is one */
    bt_status ended; /* BT_LIMIT_REACHED or BT_CANCELLED, from then on */
} bt_quota;

static inline bt_status bt_fail_stopped(bt_error *error)
{
    bt_fail(error, BT_CANCELLED, "the listing was stopped");
    return BT_CANCELLED;
}

/* Counts solutions that are not listed. */
static inline bt_status bt_quota_add(bt_quota *quota, uint64_t solutions, bt_error *error)
{
    if (quota->ended == BT_OK) {
        bool reached = quota->limit && solutions >= quota->limit - quota->found;
        quota->found = reached ? quota->limit : quota->found + solutions;
        quota->ended = reached ? BT_LIMIT_REACHED : BT_OK;
    }
    return quota->ended == BT_CANCELLED ? bt_fail_stopped(error) : quota->ended;
}

static inline bt_status bt_quota_list(bt_quota *quota, const bt_choice *choices, size_t length,
                                      bt_error *error)
{
    if (quota->ended == BT_OK && !quota->visit(quota->context, choices, length))
        quota->ended = BT_CANCELLED;
    return bt_quota_add(quota, 1, error);
}

#endif
