/* How a board is counted. */
#ifndef BT_QUEENS_COUNT_H
#define BT_QUEENS_COUNT_H

#include "queens/join/job.h"
#include "queens/list.h"

/* `tree` points into the struct, so it must stay where it was filled in. */
typedef struct bt_queens_method {
    bt_queens_tree tree;
    bt_join *join; /* NULL if the tree is searched; for the caller to free() */
} bt_queens_method;

bt_status bt_queens_method_init(bt_queens_method *method, const bt_queens *board,
                                const bt_queens_options *options, uint64_t limit, bt_error *error);

bt_status bt_queens_method_count(const bt_queens_method *method, const bt_settings *settings,
                                 bt_count *total, bt_error *error);

#endif
