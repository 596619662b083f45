/* Uniform samples of a board that is joined. */
#ifndef BT_QUEENS_JOIN_SAMPLE_H
#define BT_QUEENS_JOIN_SAMPLE_H

#include "queens/join/job.h"
#include "run/sampling.h"

/* As bt_queens_sample. It changes the join's plan, so the join is of no use afterwards. */
bt_status bt_join_sample(bt_join *join, const bt_queens *board, const bt_sample_request *request,
                         const bt_settings *settings, bt_error *error);

#endif
