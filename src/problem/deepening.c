/* Iterative deepening by cost (Korf's IDA*), in turns with plain branch and bound.
 *
 * An iteration defers the subtrees whose bounds are over a threshold. The least of those bounds is
 * then proved. The next threshold is at least that, and is guessed so that the work about doubles.
 * A guess may be past the best cost, where the tree need not be finite. So an iteration is given up
 * for a lower guess if it spends too much on nodes that are over what has been proved.
 *
 * Branch and bound is better on most finite trees, and finds good solutions early. It gets three
 * nodes for each one of the iterations, so that those add at most a third to its time. It gets more
 * once the growth of the iterations shows that it is near its end. */
#include "problem/deepening.h"

#include "base/machine.h"

#include <assert.h>

enum { LEAST_SLICE = 128, DIVE_SHARE = 3, OVERSHOOT = 8 };

/* The dive is near its end if this many more doublings would take the iterations to its best cost.
 * Small iterations say too little of that. */
enum { NEAR_DOUBLINGS = 12, NEAR_DIVE_SHARE = 16, LEAST_TELLING_NODES = 20000 };

/* A dive's deep states may be far slower than those of the iterations. */
static const double DIVE_SECONDS = 0.05, DIVE_TIME_SHARE = 8;

/* What a path may take that is not known to be needed. It grows as the square root of the work, so
 * that an endless branch wastes little, and a deep finite tree is searched in the end. */
static size_t path_allowance(const bt_search_space *space, uint64_t nodes, size_t needed)
{
    size_t bytes = 1 << 18;
    for (uint64_t work = 1 << 13; work < nodes; work *= 4)
        bytes *= 2;
    return bt_min(bytes, space->memory / 4) + bt_min(4 * needed, needed + space->memory / 2);
}

/* BT_LIMIT_REACHED if a solution has turned out to be as cheap as what was proved. */
static bt_status run_slice(bt_query *query, const bt_search_space *space, bt_bounding *bounding,
                           bt_search_slice *slice, uint64_t *nodes, double *seconds,
                           bt_error *error)
{
    bt_tree_search search = bt_query_search(query, space);
    double started = bt_machine_seconds();
    bounding->best = &query->incumbent.cost;
    search.bounding = bounding;
    search.incumbent = &query->incumbent;
    search.slice = slice;
    bt_status status = bt_tree_search_run(&search, NULL, error);
    *nodes += search.nodes;
    *seconds += bt_machine_seconds() - started;
    return status;
}

/* Rules that have run out of memory themselves cannot be used again. */
static bool path_did_not_fit(const bt_search_space *space, bt_status status)
{
    bt_error ignored;
    return status == BT_OUT_OF_MEMORY && bt_problem_fault(space->problem, &ignored) == BT_OK;
}

/* --- The dive --- */

/* Going on means making all its choices again, so one that is at its limit waits for a higher one.
 * One that has had to defer a subtree which may matter begins again. */
bt_status bt_dive_advance(bt_dive *dive, bt_query *query, const bt_search_space *space,
                          bt_dive_allowance allowance, bt_error *error)
{
    assert(!dive->finished);
    bt_search_slice *slice = &dive->slice;
    size_t bytes = path_allowance(space, allowance.nodes, allowance.bytes);
    if (dive->too_many_bytes)
        bytes = bt_min(bytes, dive->too_many_bytes / 2);
    double seconds = DIVE_SECONDS + allowance.seconds - dive->seconds;
    if (dive->nodes >= allowance.nodes || seconds <= 0 ||
        (slice->peak_bytes > slice->most_bytes && slice->peak_bytes > bytes / 4 * 3))
        return BT_OK;
    slice->most_nodes = allowance.nodes - dive->nodes;
    slice->most_bytes = bytes;
    slice->deadline = bt_machine_seconds() + seconds;
    bt_bounding bounding;
    bt_query_init_bounding(query, space, &bounding);
    bounding.proved = allowance.proved;
    bounding.threshold = bt_bound_speculation_limit(allowance.proved);
    if (slice->begun)
        bounding.least_deferred = dive->least_deferred;
    bt_status status =
        run_slice(query, space, &bounding, slice, &dive->nodes, &dive->seconds, error);
    dive->largest_cost = bt_cost_max(dive->largest_cost, bounding.largest_cost);
    if (path_did_not_fit(space, status)) {
        dive->too_many_bytes = 1 + bt_min(slice->peak_bytes, bytes);
        bt_search_slice_close(slice);
        return BT_OK;
    }
    dive->least_deferred = bounding.least_deferred;
    bool ended = status == BT_OK && bt_search_slice_is_finished(slice);
    dive->finished =
        status == BT_LIMIT_REACHED || (ended && dive->least_deferred >= query->incumbent.cost);
    if (ended)
        bt_search_slice_close(slice);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

void bt_dive_close(bt_dive *dive)
{
    bt_search_slice_close(&dive->slice);
}

/* --- The iterations --- */

typedef struct deepening {
    bt_query *query;
    const bt_search_space *space;
    bt_dive dive;

    bt_bounding bounding; /* of the iteration under way */
    bt_search_slice slice;
    uint64_t nodes_before;

    double threshold, proved; /* of the last iteration that was finished */
    uint64_t last_nodes;
    size_t last_bytes;
    double step;

    uint64_t nodes; /* of all iterations */
    double seconds, largest_cost;
    bool finished;
} deepening;

static void begin_iteration(deepening *self)
{
    bt_search_slice_close(&self->slice);
    bt_query_init_bounding(self->query, self->space, &self->bounding);
    self->bounding.threshold = bt_cost_max(self->proved, self->threshold + self->step);
    self->bounding.proved = self->proved;
    self->nodes_before = self->nodes;
}

static void finish_iteration(deepening *self)
{
    uint64_t nodes = self->nodes - self->nodes_before;
    double step = self->bounding.threshold - self->threshold;
    if (isfinite(step))
        self->step = nodes < 2 * self->last_nodes   ? 2 * step
                     : nodes > 4 * self->last_nodes ? step / 2
                                                    : step;
    self->threshold = self->bounding.threshold;
    self->proved = bt_cost_max(self->bounding.least_deferred, self->proved);
    self->last_nodes = nodes;
    self->last_bytes = bt_max(self->last_bytes, self->slice.peak_bytes);
    bt_query_prove(self->query, self->proved);
}

static bool has_overshot(const deepening *self)
{
    uint64_t speculative = self->bounding.speculative;
    uint64_t necessary = self->nodes - self->nodes_before - speculative;
    return self->slice.peak_bytes > self->slice.most_bytes ||
           speculative > LEAST_SLICE + OVERSHOOT * self->last_nodes + necessary / 2;
}

static bt_status iterate(deepening *self, uint64_t nodes, bt_error *error)
{
    bool guessed = self->bounding.threshold > self->proved;
    self->slice.most_nodes = nodes;
    self->slice.most_bytes =
        guessed ? path_allowance(self->space, self->nodes, self->last_bytes) : SIZE_MAX;
    bt_status status = run_slice(self->query, self->space, &self->bounding, &self->slice,
                                 &self->nodes, &self->seconds, error);
    self->largest_cost = bt_cost_max(self->largest_cost, self->bounding.largest_cost);
    self->finished = status == BT_LIMIT_REACHED;
    bool too_deep = guessed && path_did_not_fit(self->space, status);
    if (status != BT_OK && !too_deep)
        return self->finished ? BT_OK : status;
    if (!too_deep && bt_search_slice_is_finished(&self->slice))
        finish_iteration(self);
    else if (too_deep || (guessed && has_overshot(self)))
        self->step /= 4;
    else
        return BT_OK;
    self->finished = self->proved >= self->query->incumbent.cost;
    begin_iteration(self);
    return BT_OK;
}

static uint64_t dive_share(const deepening *self)
{
    bool is_near = self->last_nodes >= LEAST_TELLING_NODES &&
                   self->query->incumbent.cost <= self->threshold + NEAR_DOUBLINGS * self->step;
    return is_near ? NEAR_DIVE_SHARE : DIVE_SHARE;
}

static bt_status take_turns(deepening *self, bt_error *error)
{
    uint64_t dive_nodes = 0, last_goal = 0;
    while (!self->finished) {
        uint64_t goal = self->nodes + LEAST_SLICE + self->nodes / 4, share = dive_share(self);
        dive_nodes += share * (goal - last_goal);
        last_goal = goal;
        bt_dive_allowance allowance = {.nodes = dive_nodes,
                                       .seconds = DIVE_TIME_SHARE * (double)share / DIVE_SHARE *
                                                  self->seconds,
                                       .bytes = self->last_bytes,
                                       .proved = self->proved};
        BT_TRY(bt_dive_advance(&self->dive, self->query, self->space, allowance, error));
        self->finished = self->dive.finished;
        while (!self->finished && self->nodes < goal)
            BT_TRY(iterate(self, goal - self->nodes, error));
    }
    return BT_OK;
}

bt_status bt_query_deepen(bt_query *query, const bt_search_space *space, double *largest,
                          bt_error *error)
{
    deepening self = {
        .query = query, .space = space, .threshold = -INFINITY, .proved = query->window.floor};
    begin_iteration(&self);
    bt_status status = take_turns(&self, error);
    *largest = bt_cost_max(self.largest_cost, self.dive.largest_cost);
    bt_search_slice_close(&self.slice);
    bt_dive_close(&self.dive);
    return status;
}
