/* Runs the searches of a race in turn, until one of them or of the portfolio's methods finishes. */
#include "cover/race.h"

#include "base/array.h"
#include "cover/costs.h"
#include "estimate/live_estimate.h"

/* The fast search gets this many times the work that branch and bound has had. */
static const double ENUMERATION_SHARE = 12;

void bt_cover_race_open(bt_cover_race *race, bt_cover_search search, bt_cost_window window,
                        bt_diagram *diagram)
{
    bt_cover_portfolio *portfolio = &race->portfolio;
    *race = (bt_cover_race){.search = search, .window = window};
    race->search.portfolio = portfolio;
    bt_cover_portfolio_init(portfolio, search.index, &search.progress->settings, search.memory);
    portfolio->sweeps =
        search.method.rival == BT_COVER_TAKE_TURNS || search.method.rival == BT_COVER_SWEEP_FIRST;
    portfolio->sweep.costs.window = diagram ? BT_ANY_COST : window;
    portfolio->sweep.diagram = diagram;
    portfolio->sweep.always_shards = search.method.engine == BT_COVER_STRESS_TEST;
    race->enumerates = search.method.rival == BT_COVER_RESTARTS_FIRST;
}

void bt_cover_race_close(bt_cover_race *race)
{
    bt_cover_portfolio *portfolio = &race->portfolio;
    bt_settings_add_nodes(&race->search.progress->settings,
                          portfolio->sweep.states + portfolio->restarted.decisions.nodes);
    bt_cover_portfolio_close(portfolio);
}

/* --- One search --- */

static bool heeds_costs(const bt_cover_race *self)
{
    return self->best || !bt_cost_window_is_open(self->window);
}

/* The memo gets half of the memory. */
static bt_status search_any_cost(bt_cover_search *search, bt_count *total, bt_error *error)
{
    bt_progress_tracker *progress = search->progress;
    bt_live_estimate live_estimate;
    bt_live_estimate_open(&live_estimate, bt_cover_problem(search->index->cover));
    if (!search->sink.limit && !search->frontier && !progress->done) {
        progress->find_share = bt_live_estimate_share;
        progress->context = &live_estimate;
    }
    search->memory->left -= search->memo_memory = search->memory->left / 2;
    bt_status status = bt_cover_search_run(search, total, error);
    search->memory->left += search->memo_memory;
    progress->find_share = NULL;
    progress->context = NULL;
    bt_live_estimate_close(&live_estimate);
    return status;
}

typedef struct cost_filter {
    const bt_cover_race *race;
    bt_solution_sink sink;
    bt_status status;
    bt_error error;
} cost_filter;

static bool pass_if_wanted(void *context, const bt_choice *options, size_t count)
{
    cost_filter *self = context;
    const bt_cover_search *search = &self->race->search;
    bt_cover_best *best = self->race->best;
    double cost = bt_cover_cost(search->index->cover, options, count);
    if (!bt_cost_window_has(self->race->window, cost) ||
        (best && best->found && cost >= best->cost))
        return true;
    if (best &&
        (self->status = bt_cover_best_set(best, options, count, cost, &self->error)) == BT_OK)
        search->progress->best = best->other_cost + cost;
    else if (!best)
        self->status = self->sink.visit
                           ? bt_solution_sink_list(&self->sink, options, count, &self->error)
                           : bt_solution_sink_add(&self->sink, 1, &self->error);
    return self->status == BT_OK;
}

static bt_status enumerate(bt_cover_race *self, bt_error *error)
{
    cost_filter filter = {.race = self, .sink = self->search.sink};
    bt_cover_search search = self->search;
    search.sink = (bt_solution_sink){.visit = pass_if_wanted, .context = &filter};
    bt_status status = search_any_cost(&search, NULL, error);
    if (self->total)
        bt_count_set(self->total, filter.sink.found);
    return filter.status == BT_OK ? status
                                  : bt_fail(error, filter.status, "%s", filter.error.message);
}

static bt_status search_once(bt_cover_race *self, bt_error *error)
{
    if (self->forget)
        self->forget(self->search.sink.context);
    if (!heeds_costs(self))
        return search_any_cost(&self->search, self->total, error);
    return self->enumerates ? enumerate(self, error)
                            : bt_cover_branch_and_bound(&self->search, self->window, self->best,
                                                        self->total, error);
}

bt_status bt_cover_race_run_alone(bt_cover_race *race, bt_error *error)
{
    race->search.portfolio = NULL;
    return search_once(race, error);
}

/* --- Several searches --- */

/* BT_END if it has been given up, after that much more work. */
static bt_status search_within(bt_cover_race *self, double work, bt_error *error)
{
    bt_cover_portfolio *portfolio = &self->portfolio;
    uint64_t most_work = portfolio->most_work;
    portfolio->most_work = bt_min(portfolio->work + (uint64_t)work, most_work - 1);
    bt_status status = search_once(self, error);
    portfolio->most_work = most_work;
    if (status != BT_CANCELLED || portfolio->winner != BT_SEARCH_GIVES_UP ||
        (most_work && portfolio->work >= most_work))
        return status;
    portfolio->winner = BT_NO_WINNER;
    return BT_END;
}

static bt_status search_by_turns(bt_cover_race *self, bt_error *error)
{
    bt_cover_portfolio *portfolio = &self->portfolio;
    if (!heeds_costs(self) || self->search.method.rival != BT_COVER_TAKE_TURNS)
        return search_once(self, error);
    portfolio->yields_to_enumeration = true;
    bt_status status = search_once(self, error);
    portfolio->yields_to_enumeration = false;
    if (status != BT_CANCELLED || portfolio->winner != BT_SEARCH_YIELDS)
        return status;
    portfolio->winner = BT_NO_WINNER;
    self->enumerates = true;
    if ((status = search_within(self, ENUMERATION_SHARE * (double)portfolio->work, error)) !=
        BT_END)
        return status;
    self->enumerates = false;
    return search_once(self, error);
}

/* The search and the sweep draw on one budget. If it runs out under the search, each tries with all
 * of it. */
bt_status bt_cover_race_run(bt_cover_race *race, bt_error *error)
{
    bt_cover_portfolio *portfolio = &race->portfolio;
    bool sweeps_first = race->search.method.rival == BT_COVER_SWEEP_FIRST && portfolio->sweeps;
    bt_status status = sweeps_first ? BT_OUT_OF_MEMORY : search_by_turns(race, error);
    if (status == BT_OUT_OF_MEMORY && portfolio->sweeps &&
        (sweeps_first || portfolio->sweep.work) && !portfolio->failed && !portfolio->winner) {
        status = bt_cover_portfolio_sweep(portfolio, race->search.progress, error);
        if (status == BT_OK && !portfolio->winner)
            status = search_once(race, error);
    }
    return portfolio->winner && status != BT_LIMIT_REACHED ? BT_OK : status;
}
