/* Cuts the count of an instance into subtrees of its plain rules, and counts them by search. A
 * sweep has no part in that, since its states belong to no one subtree. */
#include "base/digest.h"
#include "cover/costs.h"
#include "cover/part_query.h"
#include "search/restriction.h"

#include <stdlib.h>

typedef struct cover_units {
    const bt_cover *cover;
    bt_restriction restriction; /* to the window, so that a lone solution is one that counts */
} cover_units;

static void close_rules(void *context)
{
    cover_units *self = context;
    bt_restriction_close(&self->restriction);
    free(self);
}

static bt_status count_units(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    const bt_frontier *frontier = (const bt_frontier *)units;
    const cover_units *rules = frontier->owned;
    bt_progress_tracker progress;
    bt_part_query whole;
    bt_progress_start_with(&progress, *settings);
    bt_status status =
        bt_part_query_open(&whole, rules->cover, &progress, progress.settings.memory, error);
    bt_part_query_set_window(&whole, rules->restriction.options.window);
    whole.method.engine = engine ? BT_COVER_LISTS : BT_COVER_ANY_ENGINE;
    if (status == BT_OK)
        status =
            bt_part_query_search(&whole, (bt_solution_sink){0}, frontier, dispatch, sum, error);
    bt_settings_add_nodes(settings, 1 + progress.done);
    bt_part_query_close(&whole);
    return bt_settings_conclude(settings, status, sum);
}

/* Names play no part in a count. */
static void digest(bt_fingerprint *print, const bt_cover *cover)
{
    bt_digest_word(print, cover->item_count);
    for (size_t i = 0; i < cover->item_count; i++) {
        const bt_item *item = &cover->items[i];
        bt_digest_word(print,
                       (uint64_t)item->least << 33 | (uint64_t)item->most << 1 | item->primary);
    }
    for (size_t option = 0; option < cover->option_count; option++) {
        bt_digest_word(print, cover->starts[option + 1]);
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
            bt_digest_word(print,
                           (uint64_t)cover->uses[at].item << 32 | cover->uses[at].item_colour);
    }
}

static void digest_costs(bt_fingerprint *print, const bt_cover *cover, const bt_settings *settings)
{
    bt_digest_number(print, settings->least_cost);
    bt_digest_number(print, settings->most_cost);
    for (size_t option = 0; option < cover->option_count; option++)
        bt_digest_number(print, cover->costs[option]);
}

static bt_status restrict_rules(cover_units *self, const bt_settings *settings, bt_error *error)
{
    if (settings->optimal)
        return bt_units_fail_optimal(error);
    bt_problem problem = bt_cover_problem(self->cover);
    bt_restriction_options options = bt_restriction_defaults(bt_settings_memory(settings));
    BT_TRY(bt_cover_read_window(self->cover, settings, &options.window, error));
    bt_restriction_init(&self->restriction, &problem, options);
    return BT_OK;
}

bt_status bt_cover_units(const bt_cover *cover, uint64_t wanted, bt_run *run, bt_units **units,
                         bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    cover_units *self = calloc(1, sizeof *self);
    *units = NULL;
    if (!self)
        return bt_fail_memory(error);
    self->cover = cover;
    bt_status status = restrict_rules(self, &settings, error);
    if (status == BT_OK)
        status = bt_frontier_new(&self->restriction.problem, wanted, false, run, units, error);
    if (status != BT_OK) {
        close_rules(self);
        return status;
    }
    bt_frontier *frontier = (bt_frontier *)*units;
    frontier->owned = self;
    frontier->close_owned = close_rules;
    frontier->units.engines[0] = settings.has_cost_limits ? "bounds" : "bitsets";
    frontier->units.engines[1] = "lists";
    frontier->units.count = count_units;
    digest(&frontier->units.fingerprint, cover);
    if (settings.has_cost_limits)
        digest_costs(&frontier->units.fingerprint, cover, &settings);
    return BT_OK;
}
