/* Cuts the count of any problem into units, and counts them. Both work on a restriction of the
 * problem, so no unit goes round a cycle or counts a solution outside the limits on cost. */
#include "base/digest.h"
#include "parallel/reference_count.h"
#include "parallel/unit_window.h"
#include "problem/best_first.h"
#include "problem/depth_first.h"

#include <stdlib.h>

typedef struct unit_rules {
    bt_restriction restriction;
    bt_settings limits; /* on the cost */
    bool cuts_examined;
} unit_rules;

static void close_rules(void *context)
{
    unit_rules *self = context;
    bt_restriction_close(&self->restriction);
    free(self);
}

/* Counts under a ceiling can be remembered only if it hides no cycle. */
static bt_status examine_cuts(unit_rules *self, const bt_settings *settings, bt_error *error)
{
    bt_restriction *restriction = &self->restriction;
    const bt_problem *problem = &restriction->original;
    if (self->cuts_examined || !problem->subproblem || !problem->bound ||
        restriction->options.window.ceiling == INFINITY || restriction->options.forgets)
        return BT_OK;
    bt_query query;
    bt_settings limited = *settings;
    limited.has_cost_limits = true;
    limited.least_cost = self->limits.least_cost;
    limited.most_cost = self->limits.most_cost;
    limited.optimal = false;
    bt_status status = bt_query_open(&query, problem, BT_COUNT, &limited, error);
    if (status == BT_OK && !query.has_cycles)
        status = bt_query_prove_acyclic(&query, &restriction->options.cuts_are_safe, error);
    bt_query_close(&query);
    self->cuts_examined = status == BT_OK;
    return status;
}

static bt_status count_with(const bt_frontier *frontier, size_t engine, const bt_dispatch *dispatch,
                            bt_memo *memo, const bt_settings *settings, bt_count *sum,
                            bt_error *error)
{
    bt_unit_window window;
    bt_dispatch ordered = bt_unit_window_open(&window, frontier, dispatch);
    if (engine)
        return bt_reference_count(frontier, memo, &ordered, settings, sum, error);
    bt_progress_tracker progress;
    bt_progress_start_with(&progress, *settings);
    bt_tree_search search = {.problem = &frontier->problem,
                             .progress = &progress,
                             .memory = settings->memory,
                             .counts = memo,
                             .frontier = frontier,
                             .dispatch = &ordered};
    return bt_tree_search_run(&search, sum, error);
}

static bt_status count_units(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    const bt_frontier *frontier = (const bt_frontier *)units;
    unit_rules *rules = frontier->owned;
    BT_TRY(examine_cuts(rules, settings, error));
    bt_settings beside_memo = *settings;
    size_t all = bt_settings_memory(settings), for_memo = frontier->problem.key ? all / 3 * 2 : 0;
    size_t for_paths = rules->restriction.options.memory ? all / 8 : 0;
    rules->restriction.memory.left = for_paths;
    beside_memo.memory = all - for_memo - for_paths;
    bt_memo *memo = for_memo ? bt_memo_new(for_memo, bt_settings_threads(settings)) : NULL;
    if (for_memo && !memo)
        return bt_fail_memory(error);
    bt_status status = count_with(frontier, engine, dispatch, memo, &beside_memo, sum, error);
    bt_memo_free(memo);
    return status;
}

static bt_status restrict_rules(unit_rules *self, const bt_problem *problem, bt_error *error)
{
    if (self->limits.optimal)
        return bt_units_fail_optimal(error);
    bt_query query;
    bt_status status = bt_query_open(&query, problem, BT_COUNT, &self->limits, error);
    if (status == BT_OK)
        bt_restriction_init(&self->restriction, problem,
                            bt_query_restriction(&query, query.window));
    bt_query_close(&query);
    return status;
}

/* The number of units depends on whether there are keys, and subproblems do not count for that. */
static bt_status cut(unit_rules *self, uint64_t wanted, bt_run *run, bt_units **units,
                     bt_error *error)
{
    bt_problem for_cutting = self->restriction.problem;
    if (!self->restriction.original.key)
        for_cutting.key = NULL;
    BT_TRY(bt_frontier_new(&for_cutting, wanted, true, run, units, error));
    bt_frontier *frontier = (bt_frontier *)*units;
    frontier->problem = self->restriction.problem;
    frontier->owned = self;
    frontier->close_owned = close_rules;
    frontier->units.engines[0] = "explorer";
    frontier->units.engines[1] = "plain";
    frontier->units.count = count_units;
    if (self->limits.has_cost_limits) {
        bt_digest_number(&frontier->units.fingerprint, self->limits.least_cost);
        bt_digest_number(&frontier->units.fingerprint, self->limits.most_cost);
    }
    return BT_OK;
}

bt_status bt_problem_units(const bt_problem *problem, uint64_t wanted, bt_run *run,
                           bt_units **units, bt_error *error)
{
    *units = NULL;
    unit_rules *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (unit_rules){.limits = bt_run_settings(run)};
    bt_status status = restrict_rules(self, problem, error);
    if (status == BT_OK)
        status = cut(self, wanted, run, units, error);
    if (status != BT_OK)
        close_rules(self);
    return status;
}
