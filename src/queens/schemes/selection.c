/*
 * Lists the schemes, and chooses one for a board. The choice depends on the
 * input alone, never on the machine, so that shards which are counted apart
 * add up.
 */
#include "queens/schemes/selection.h"

#include "base/fail.h"
#include "base/text.h"
#include "queens/gpu/devices.h"
#include "queens/schemes/colours.h"
#include "queens/schemes/half_boards.h"
#include "queens/schemes/tightest_lines.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const bt_queens_scheme *const bt_queens_schemes[] = {&bt_half_boards, &bt_tightest_lines,
                                                     &bt_colours, NULL};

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
    (*counter)->gpus = common->options.devices && bt_queens_counter_uses_kernels(*counter)
                           ? common->options.devices->enlisted
                           : (bt_gpus){0};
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

/* The version may be left out. NULL if there is no such scheme. */
static const bt_queens_scheme *find_scheme(const char *name)
{
    for (const bt_queens_scheme *const *at = bt_queens_schemes; name && *at; at++) {
        size_t bare = (size_t)(strrchr((*at)->name, ' ') - (*at)->name);
        if (strcmp((*at)->name, name) == 0 ||
            (strlen(name) == bare && strncmp((*at)->name, name, bare) == 0))
            return *at;
    }
    return NULL;
}

/* FROZEN: shards that are counted apart, even by different releases, must agree on this. */
static bt_status choose_as_released(const bt_queens_counter *common, const bt_settings *settings,
                                    bt_queens_counter **best, bt_error *error)
{
    for (const bt_queens_scheme *const *at = bt_queens_schemes; *at; at++)
        if ((*at)->cost && (*at)->applies(&common->analysis, settings->limit))
            BT_TRY(*best ? compare_costs(*at, settings, best, error)
                         : open_counter(common, *at, settings, best, error));
    assert(*best);
    return BT_OK;
}

static bt_status find_fastest(const bt_queens_counter *released, const bt_settings *settings,
                              const bt_queens_scheme **fastest, bt_error *error)
{
    *fastest = released->scheme;
    for (const bt_queens_scheme *const *at = bt_queens_schemes; *at; at++) {
        bool faster = false;
        if ((*at)->is_faster && (*at)->applies(&released->analysis, settings->limit))
            BT_TRY((*at)->is_faster(released, &faster, error));
        *fastest = faster ? *at : *fastest;
    }
    return BT_OK;
}

static bt_status check_names(const bt_queens_counter *common, const bt_queens_scheme *stored,
                             const bt_queens_scheme *named, bt_error *error)
{
    if (common->options.scheme && !named)
        return bt_fail(error, BT_BAD_INPUT,
                       "there is no scheme '%s'; choose colours or half-boards",
                       bt_text_quote(common->options.scheme).text);
    if (stored && named && stored != named && named->applies(&common->analysis, 0))
        return bt_fail(error, BT_BAD_INPUT,
                       "the ledger has the scheme '%s', and goes on only by that; leave out "
                       "--scheme, or begin a new ledger",
                       stored->name);
    return BT_OK;
}

static bt_status choose(const bt_queens_counter *common, bt_scheme_request request,
                        const bt_settings *settings, bt_queens_counter **best, bt_error *error)
{
    const bt_queens_scheme *stored = find_scheme(request.stored),
                           *named = find_scheme(common->options.scheme);
    const bt_queens_scheme *scheme = stored ? stored : named;
    BT_TRY(check_names(common, stored, named, error));
    if (scheme && scheme->applies(&common->analysis, settings->limit))
        return open_counter(common, scheme, settings, best, error);
    BT_TRY(choose_as_released(common, settings, best, error));
    if (!request.whole)
        return BT_OK;
    BT_TRY(find_fastest(*best, settings, &scheme, error));
    if (scheme == (*best)->scheme)
        return BT_OK;
    bt_queens_counter_free(*best);
    return open_counter(common, scheme, settings, best, error);
}

bt_status bt_queens_fastest_scheme(const bt_queens_counter *counter, const bt_settings *settings,
                                   const char **name, bt_error *error)
{
    bt_queens_counter *released = NULL;
    const bt_queens_scheme *fastest = counter->scheme;
    bt_status status = choose_as_released(counter, settings, &released, error);
    if (status == BT_OK)
        status = find_fastest(released, settings, &fastest, error);
    bt_queens_counter_free(released);
    *name = fastest->name;
    return status;
}

bt_status bt_queens_counter_new(const bt_queens *board, const bt_queens_options *options,
                                bt_scheme_request request, const bt_settings *settings,
                                bt_queens_counter **counter, bt_error *error)
{
    bt_queens_counter common = {.board = board, .share = 1};
    *counter = NULL;
    BT_TRY(BT_CHECK_QUEENS_OPTIONS(options, error));
    if (options)
        common.options = *options;
    BT_TRY(bt_kernel_find(common.options.kernel, &common.kernel, error));
    BT_TRY(bt_queens_analyse(&common.analysis, board, common.options.unique, error));
    bt_status status = choose(&common, request, settings, counter, error);
    for (size_t i = 0; status == BT_OK && i < (*counter)->gpus.count; i++)
        status = bt_gpu_check(&(*counter)->gpus.each[i], (*counter)->scheme->gpu_method, error);
    if (status != BT_OK) {
        bt_queens_counter_free(*counter);
        *counter = NULL;
    }
    return status;
}
