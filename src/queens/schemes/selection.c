/* Lists the schemes, and chooses the cheapest that applies to a board. The choice depends on the
 * input alone, never on the machine, so that shards which are counted apart add up. */
#include "queens/schemes/selection.h"

#include "base/fail.h"
#include "base/reserved.h"
#include "queens/schemes/half_boards.h"
#include "queens/schemes/tightest_lines.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const bt_queens_scheme *const bt_queens_schemes[] = {&bt_half_boards, &bt_tightest_lines, NULL};

void bt_queens_counter_free(bt_queens_counter *counter)
{
    if (counter)
        counter->scheme->close(counter);
    free(counter);
}

/* A failure may leave a counter to free. */
static bt_status open_counter(const bt_queens_counter *common, const bt_queens_scheme *scheme,
                              const bt_settings *settings, bt_queens_counter **counter,
                              bt_error *error)
{
    assert(scheme->applies(&common->analysis, settings->limit));
    assert(scheme->bytes >= sizeof **counter);
    if (!(*counter = calloc(1, scheme->bytes)))
        return bt_fail_memory(error);
    **counter = *common;
    (*counter)->scheme = scheme;
    return scheme->open(*counter, settings, error);
}

/* Replaces `*best` if the other scheme is cheaper. */
static bt_status compare_costs(const bt_queens_scheme *other, const bt_settings *settings,
                               bt_queens_counter **best, bt_error *error)
{
    double least, cost;
    BT_TRY((*best)->scheme->cost(*best, &least, error));
    if (least == 0)
        return BT_OK;
    bt_queens_counter *candidate;
    bt_status status = open_counter(*best, other, settings, &candidate, error);
    if (status == BT_OK)
        status = other->cost(candidate, &cost, error);
    bool cheaper = status == BT_OK && cost < least;
    bt_queens_counter_free(cheaper ? *best : candidate);
    *best = cheaper ? candidate : *best;
    return status;
}

static bt_status choose(const bt_queens_counter *common, const char *name,
                        const bt_settings *settings, bt_queens_counter **best, bt_error *error)
{
    for (const bt_queens_scheme *const *at = bt_queens_schemes; name && *at; at++)
        if (strcmp((*at)->name, name) == 0 && (*at)->applies(&common->analysis, settings->limit))
            return open_counter(common, *at, settings, best, error);
    for (const bt_queens_scheme *const *at = bt_queens_schemes; *at; at++)
        if ((*at)->applies(&common->analysis, settings->limit))
            BT_TRY(*best ? compare_costs(*at, settings, best, error)
                         : open_counter(common, *at, settings, best, error));
    assert(*best);
    return BT_OK;
}

bt_status bt_queens_counter_new(const bt_queens *board, const bt_queens_options *options,
                                const char *name, const bt_settings *settings,
                                bt_queens_counter **counter, bt_error *error)
{
    bt_queens_counter common = {.board = board};
    *counter = NULL;
    BT_TRY(BT_CHECK_RESERVED(bt_queens_options, options, error));
    if (options)
        common.options = *options;
    BT_TRY(bt_kernel_find(common.options.kernel, &common.kernel, error));
    BT_TRY(bt_queens_analyse(&common.analysis, board, common.options.unique, error));
    bt_status status = choose(&common, name, settings, counter, error);
    if (status != BT_OK) {
        bt_queens_counter_free(*counter);
        *counter = NULL;
    }
    return status;
}
