/* Sets up a search and its portfolio for each question, and takes the answer from whichever wins.
 */
#include "cover/part_query.h"

#include "base/array.h"
#include "cover/costs.h"
#include "cover/sweep/cost_product.h"
#include "cover/sweep/paths.h"
#include "cover/sweep/polynomials.h"

#include <stdlib.h>

/* Work is in about nanoseconds. */
enum { WORK_BEFORE_RESTRICTING = 100000000 };

/* A list within a window first waits this long for a diagram, or for this many solutions. */
enum { WORK_BEFORE_LISTING = 200000000, SOLUTIONS_BEFORE_LISTING = 1000 };

bt_status bt_part_query_open(bt_part_query *self, const bt_cover *cover,
                             bt_progress_tracker *progress, size_t memory, bt_error *error)
{
    size_t fixed = bt_cover_index_bytes(cover);
    *self = (bt_part_query){.cover = cover,
                            .method = cover->method,
                            .progress = progress,
                            .window = BT_ANY_COST,
                            .memory = {memory - bt_min(fixed, memory)},
                            .diagram.memory = &self->memory};
    return bt_cover_index_open(&self->index, cover, error);
}

void bt_part_query_close(bt_part_query *self)
{
    bt_diagram_close(&self->diagram);
    bt_cover_index_close(&self->index);
}

void bt_part_query_set_window(bt_part_query *self, bt_cost_window window)
{
    bt_cost_window range =
        bt_cost_window_is_open(window) ? window : bt_cover_cost_range(self->cover);
    self->window =
        (bt_cost_window){.floor = window.floor > range.floor ? window.floor : -INFINITY,
                         .ceiling = window.ceiling < range.ceiling ? window.ceiling : INFINITY};
}

static void open_race(bt_part_query *self, bt_cover_race *race, bt_cost_window window,
                      bool builds_diagram)
{
    bt_cover_search search = {.index = &self->index,
                              .method = self->method,
                              .progress = self->progress,
                              .memory = &self->memory};
    bt_cover_race_open(race, search, window, builds_diagram ? &self->diagram : NULL);
}

static bt_status close_race(bt_part_query *self, bt_cover_race *race, bt_status status)
{
    bool swept = bt_cover_race_is_swept(race);
    self->remembers |= swept || race->search.remembers;
    self->enumerates = race->enumerates;
    self->has_diagram = swept && race->portfolio.sweep.diagram;
    if (!self->has_diagram)
        bt_diagram_close(&self->diagram);
    bt_cover_race_close(race);
    return status;
}

bt_status bt_part_query_search(bt_part_query *self, bt_solution_sink sink,
                               const bt_frontier *frontier, const bt_dispatch *dispatch,
                               bt_count *total, bt_error *error)
{
    bt_cover_race race;
    open_race(self, &race, self->window, false);
    race.search.sink = sink;
    race.search.frontier = frontier;
    race.search.dispatch = dispatch;
    race.total = total;
    race.enumerates = self->enumerates;
    return close_race(self, &race, bt_cover_race_run_alone(&race, error));
}

static void drop_diagram(bt_part_query *self)
{
    bt_diagram_close(&self->diagram);
    self->has_diagram = false;
}

bool bt_part_query_drops_diagram(bt_part_query *self, bt_status status)
{
    bool drops = status == BT_OUT_OF_MEMORY && self->has_diagram;
    if (drops)
        drop_diagram(self);
    return drops;
}

/* For a diagram that a race has just left, which has the solutions of any cost. */
static bt_status restrict_diagram(bt_part_query *self, bt_error *error)
{
    if (!self->has_diagram || bt_cost_window_is_open(self->window))
        return BT_OK;
    bt_status status =
        bt_diagram_restrict(&self->diagram, self->cover, self->window, self->progress, error);
    return bt_part_query_drops_diagram(self, status) ? BT_OK : status;
}

/* Likewise, and it drops the diagram. BT_END if the costs are too far apart for that. */
static bt_status count_diagram_by_cost(bt_part_query *self, bt_histogram *histogram,
                                       bt_error *error)
{
    bt_histogram_close(histogram);
    bt_status status = bt_diagram_count_by_cost(&self->diagram, self->cover, self->window,
                                                self->progress, histogram, error);
    drop_diagram(self);
    return status == BT_OK              ? bt_histogram_sort(histogram, error)
           : status == BT_OUT_OF_MEMORY ? BT_END
                                        : status;
}

/* --- Counting --- */

static bt_status count_by_race(bt_part_query *self, uint64_t limit, bool builds_diagram,
                               bt_count *total, bt_error *error)
{
    bt_cover_race race;
    open_race(self, &race, self->window, builds_diagram);
    race.total = total;
    race.search.sink.limit = limit;
    bt_status status = bt_cover_race_run(&race, error);
    if (status == BT_OK && bt_cover_race_is_swept(&race) && !builds_diagram) {
        bt_count_set(total, 0);
        status = bt_sweep_total(&race.portfolio.sweep, total, error);
    }
    return close_race(self, &race, status);
}

/* BT_END if a sweep must carry the costs in its states after all. */
static bt_status count_in_window(bt_part_query *self, uint64_t limit, bt_count *total,
                                 bt_error *error)
{
    BT_TRY(count_by_race(self, limit, true, total, error));
    if (!self->has_diagram)
        return BT_OK;
    bt_histogram by_cost = {0};
    bt_status status = count_diagram_by_cost(self, &by_cost, error);
    bt_count_set(total, 0);
    for (size_t row = 0; row < by_cost.rows && status == BT_OK; row++) {
        bt_count solutions = bt_histogram_count(&by_cost, row);
        status = bt_count_add(total, &solutions, error);
    }
    bt_histogram_close(&by_cost);
    return status;
}

static bt_status count(bt_part_query *self, uint64_t limit, bt_count *total, bt_error *error)
{
    if (self->has_diagram) {
        bt_status status = bt_diagram_count_paths(&self->diagram, self->progress, total, error);
        if (!bt_part_query_drops_diagram(self, status))
            return status;
    }
    bt_status status = bt_cost_window_is_open(self->window) || self->method.memo == BT_COVER_NO_MEMO
                           ? BT_END
                           : count_in_window(self, limit, total, error);
    return status == BT_END ? count_by_race(self, limit, false, total, error) : status;
}

bt_status bt_part_query_count(bt_part_query *self, uint64_t limit, bt_count *total, bt_error *error)
{
    BT_TRY(count(self, limit, total, error));
    if (!limit || bt_count_clipped(total) < limit)
        return BT_OK;
    bt_count_set(total, limit);
    return BT_LIMIT_REACHED;
}

bt_status bt_part_query_count_paths(bt_part_query *self, bt_count *total, bt_error *error)
{
    if (!self->has_diagram) {
        BT_TRY(count_by_race(self, 0, true, total, error));
        if (!self->has_diagram)
            return BT_OK;
        BT_TRY(restrict_diagram(self, error));
    }
    return count(self, 0, total, error);
}

typedef struct cost_tally {
    const bt_cover *cover;
    bt_histogram *histogram;
    bt_status status;
} cost_tally;

static bool tally_cost(void *context, const bt_choice *options, size_t count)
{
    cost_tally *self = context;
    self->status =
        bt_histogram_add_one(self->histogram, bt_cover_cost(self->cover, options, count), NULL);
    return self->status == BT_OK;
}

static void forget_costs(void *context)
{
    bt_histogram_close(((cost_tally *)context)->histogram);
}

static bt_status count_by_cost(bt_part_query *self, bool builds_diagram, bt_histogram *histogram,
                               bt_error *error)
{
    cost_tally tally = {.cover = self->cover, .histogram = histogram};
    bt_cover_race race;
    open_race(self, &race, self->window, builds_diagram);
    race.portfolio.sweep.costs.by_cost = !builds_diagram;
    race.search.sink = (bt_solution_sink){.visit = tally_cost, .context = &tally};
    race.forget = forget_costs;
    bt_status status = bt_cover_race_run(&race, error);
    if (status == BT_OK && bt_cover_race_is_swept(&race) && !builds_diagram) {
        bt_histogram_close(histogram);
        status = bt_sweep_by_cost(&race.portfolio.sweep, histogram, error);
    } else if (tally.status != BT_OK) {
        status = bt_fail_memory(error);
    }
    BT_TRY(close_race(self, &race, status));
    return self->has_diagram ? count_diagram_by_cost(self, histogram, error)
                             : bt_histogram_sort(histogram, error);
}

bt_status bt_part_query_count_by_cost(bt_part_query *self, bt_histogram *histogram, bt_error *error)
{
    bt_status status = self->method.memo == BT_COVER_NO_MEMO
                           ? BT_END
                           : count_by_cost(self, true, histogram, error);
    return status == BT_END ? count_by_cost(self, false, histogram, error) : status;
}

/* --- One solution --- */

typedef struct keeper {
    const bt_cover *cover;
    bt_cover_best *best;
    bt_status status;
} keeper;

static bool keep(void *context, const bt_choice *options, size_t count)
{
    keeper *self = context;
    self->status = bt_cover_best_set(self->best, options, count,
                                     bt_cover_cost(self->cover, options, count), NULL);
    return self->status == BT_OK;
}

typedef struct diagram_listing {
    bt_progress_tracker *progress;
    bt_solution_sink sink;
    bt_choices sorted;
} diagram_listing;

static bt_status list_path(void *context, const bt_choices *options, bt_error *error)
{
    diagram_listing *self = context;
    self->sorted.length = 0;
    for (size_t i = 0; i < options->length; i++)
        BT_TRY(bt_choices_add(&self->sorted, options->items[i], error));
    bt_choices_sort(&self->sorted);
    BT_TRY(bt_solution_sink_list(&self->sink, self->sorted.items, self->sorted.length, error));
    return self->sink.found % 64 ? BT_OK : bt_progress_poll(self->progress, error);
}

/* With costs, only the cheapest paths are left. */
static bt_status list_paths(bt_part_query *self, const double *costs, bt_solution_sink sink,
                            bt_error *error)
{
    diagram_listing listing = {.progress = self->progress, .sink = sink};
    BT_TRY(bt_diagram_prune(&self->diagram, costs, self->progress, error));
    bt_status status = bt_diagram_list(&self->diagram, list_path, &listing, error);
    free(listing.sorted.items);
    return status;
}

static bt_status end_keeping(const keeper *kept, bt_status status, bt_error *error)
{
    return kept->status != BT_OK        ? bt_fail_memory(error)
           : status == BT_LIMIT_REACHED ? BT_OK
                                        : status;
}

static bt_status take_cheapest_path(bt_part_query *self, bt_cover_best *best, bt_error *error)
{
    keeper kept = {.cover = self->cover, .best = best};
    return end_keeping(&kept,
                       list_paths(self, self->cover->costs,
                                  (bt_solution_sink){.limit = 1, .visit = keep, .context = &kept},
                                  error),
                       error);
}

/* The sweep has returned its layers by then, which is more memory than pruning needs. */
bt_status bt_part_query_find(bt_part_query *self, bt_cover_best *found, bt_error *error)
{
    keeper kept = {.cover = self->cover, .best = found};
    bt_cover_race race;
    open_race(self, &race, BT_ANY_COST, true);
    race.search.sink = (bt_solution_sink){.limit = 1, .visit = keep, .context = &kept};
    race.portfolio.restarts = self->method.rival != BT_COVER_SEARCH_ALONE;
    if (self->method.rival == BT_COVER_RESTARTS_FIRST)
        race.portfolio.work = UINT64_C(1) << 60;
    bt_status status = end_keeping(&kept, bt_cover_race_run(&race, error), error);
    if (status == BT_OK && !found->found && race.portfolio.restarted.solved) {
        status = bt_decisions_solution(&race.portfolio.restarted.decisions, &found->options, error);
        found->cost = bt_cover_cost(self->cover, found->options.items, found->options.length);
        found->found = status == BT_OK;
    }
    BT_TRY(close_race(self, &race, status));
    status = self->has_diagram && !found->found ? take_cheapest_path(self, found, error) : BT_OK;
    drop_diagram(self);
    return status;
}

/* With `most_work`, it gives BT_END if the search has not finished by then. */
static bt_status race_for_best(bt_part_query *self, bt_cover_best *best, bool sweeps,
                               uint64_t most_work, bt_error *error)
{
    bt_cover_race race;
    open_race(self, &race, self->window, true);
    race.best = best;
    race.portfolio.sweeps &= sweeps;
    race.portfolio.most_work = most_work;
    bt_status status = bt_cover_race_run(&race, error);
    return close_race(self, &race,
                      status == BT_OK && race.portfolio.winner == BT_SEARCH_GIVES_UP ? BT_END
                                                                                     : status);
}

/* Under a ceiling alone, the cheapest path of all will do. A floor makes the diagram far larger,
 * and a search often finds a solution right on it, so that goes first. */
bt_status bt_part_query_optimise(bt_part_query *self, bt_cover_best *best, bt_error *error)
{
    bool waits = self->window.floor > -INFINITY && self->method.rival == BT_COVER_TAKE_TURNS;
    best->found &= bt_cost_window_has(self->window, best->cost);
    bt_status status =
        waits ? race_for_best(self, best, false, WORK_BEFORE_RESTRICTING, error) : BT_END;
    BT_TRY(status == BT_END ? race_for_best(self, best, true, 0, error) : status);
    if (self->has_diagram && self->window.floor > -INFINITY) {
        self->window.ceiling = best->found ? best->cost : self->window.ceiling;
        BT_TRY(restrict_diagram(self, error));
        BT_TRY(self->has_diagram ? BT_OK : race_for_best(self, best, false, 0, error));
    }
    BT_TRY(self->has_diagram ? take_cheapest_path(self, best, error) : BT_OK);
    best->found &= bt_cost_window_has(self->window, best->cost);
    if (best->found)
        self->window.ceiling = best->cost;
    return BT_OK;
}

/* --- Listing --- */

/* Solutions that have been listed cannot be taken back, so the race is one of counting. */
static bt_status await_diagram(bt_part_query *self, uint64_t limit, bt_error *error)
{
    bt_cover_race race;
    open_race(self, &race, self->window, true);
    race.search.sink.limit =
        limit ? bt_min(limit, SOLUTIONS_BEFORE_LISTING) : SOLUTIONS_BEFORE_LISTING;
    race.portfolio.most_work = WORK_BEFORE_LISTING;
    bt_status status = close_race(self, &race, bt_cover_race_run(&race, error));
    return status == BT_OK || status == BT_LIMIT_REACHED ? restrict_diagram(self, error) : status;
}

bt_status bt_part_query_list(bt_part_query *self, bt_solution_sink sink, bt_error *error)
{
    if (!self->has_diagram && !bt_cost_window_is_open(self->window))
        BT_TRY(await_diagram(self, sink.limit, error));
    if (self->has_diagram)
        return list_paths(self, NULL, sink, error);
    return bt_part_query_search(self, sink, NULL, NULL, NULL, error);
}
