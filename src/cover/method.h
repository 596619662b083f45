/* The engines and memo policies with which an exact cover can be searched. The defaults are the
 * fastest. The others give the same answers, and are for checking them. */
#ifndef BT_COVER_METHOD_H
#define BT_COVER_METHOD_H

#include <backtrack/cover.h>

typedef enum bt_cover_engine {
    BT_COVER_ANY_ENGINE,
    BT_COVER_LISTS,       /* never bitsets */
    BT_COVER_PORTABLE,    /* bitsets without newer instructions */
    BT_COVER_STRESS_TEST, /* takes bitsets late, and renumbers and splits at every chance */
} bt_cover_engine;

typedef enum bt_cover_memo {
    BT_COVER_MEMO_IF_IT_PAYS,
    BT_COVER_NO_MEMO,
    BT_COVER_FULL_MEMO
} bt_cover_memo;

typedef struct bt_cover_method {
    bt_cover_engine engine;
    bt_cover_memo memo;
    uint64_t *tries; /* optional: gets the number of options tried */
} bt_cover_method;

bt_status bt_cover_count_by(const bt_cover *cover, bt_cover_method method, bt_run *run,
                            bt_count *total, bt_error *error);
bt_status bt_cover_list_by(const bt_cover *cover, bt_cover_method method, bt_run *run,
                           bt_solution_visit *visit, void *context, bt_error *error);

#endif
