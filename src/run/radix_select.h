/*
 * Uniform samples from a search that meets each solution once, in any order
 * and on any threads. The search is run twice, or a few times if memory is
 * short, and tells a pass of every solution.
 */
#ifndef BT_RUN_RADIX_SELECT_H
#define BT_RUN_RADIX_SELECT_H

#include "run/sampling.h"

typedef struct bt_radix_pass bt_radix_pass;

/* Counts a solution of so many choices, and says whether to keep it. The hash must depend on the
 * solution alone. Any thread may call this and the next. */
bool bt_radix_pass_tally(bt_radix_pass *pass, uint64_t hash, size_t length);
/* Gives BT_LIMIT_REACHED once the pass has all that it needs. */
bt_status bt_radix_pass_keep(bt_radix_pass *pass, uint64_t hash, const bt_choice *choices,
                             size_t length, double cost, bt_error *error);

typedef struct bt_radix_source {
    void *context;
    bt_status (*search)(void *context, bt_radix_pass *pass, bt_error *error);
    size_t memory; /* for the counters, the solutions that are kept, and the samples */
} bt_radix_source;

/* As bt_sampler_run. BT_END if there is no solution. */
bt_status bt_radix_select_sample(const bt_radix_source *source, const bt_sample_request *request,
                                 const bt_settings *settings, bt_error *error);

#endif
