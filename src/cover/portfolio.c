/* Decides how much work the sweep and the restarts get, against the search's.
 *
 * The search starts alone, which settles easy instances. The sweep then gets a few hundredths, so
 * it costs little where it is of no use. It gets nearly all if its order shows that it will soon
 * finish, and probes show that the search will not. */
#include "cover/portfolio.h"

#include "base/array.h"
#include "search/knuth_probe.h"

/* Work is in about nanoseconds. */
enum {
    HEAD_START = 200000,
    TURN = 200000,
    SWEEP_GRANT = 1000000,
    GRANT_PER_USE = 8,         /* a small part of what reading it took */
    PATIENCE = 300000000,      /* after this, a search that may never end gives up half its time */
    PROBING_WORK_PER_USE = 50, /* the search does this much before there are any probes */
    LEAST_BOUNDING_WORK = 50000000,
    PROBES = 16,
    PROBING_TRIES = 2000,
};

/* Of the search's work. */
static const double LEAST_SHARE = 0.01, SMALL_SHARE = 0.03, EVEN_SHARE = 1, LARGE_SHARE = 64;
/* By its order's estimate, a sweep under the first is sure to end, and one over the second is not
 * likely to. */
static const double SHORT_SWEEP = 1e10, LONG_SWEEP = 1e14;

void bt_cover_portfolio_init(bt_cover_portfolio *self, const bt_cover_index *index,
                             const bt_settings *settings, bt_memory_budget *memory)
{
    *self = (bt_cover_portfolio){
        .sweep = {.index = index, .costs.window = BT_ANY_COST, .memory = memory},
        .index = index,
        .due = HEAD_START,
        .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_progress_start_with(&self->progress, *settings);
    self->progress.settings.report = NULL;
    self->sweep.threads = self->progress.settings.threads;
}

void bt_cover_portfolio_close(bt_cover_portfolio *self)
{
    bt_decisions_close(&self->restarted.decisions);
    bt_memory_budget_return(self->sweep.memory, self->restarts_bytes);
    bt_sweep_close(&self->sweep);
    pthread_mutex_destroy(&self->lock);
}

/* --- The sweep --- */

static size_t uses_of(const bt_cover_portfolio *self)
{
    return self->index->cover->starts[self->index->options];
}

static bt_status probe(bt_cover_portfolio *self, bt_knuth_probe *prober, bt_error *error)
{
    bt_random random = {0};
    double nodes = 0;
    size_t probes = 0;
    for (uint64_t tries = 0; probes < PROBES && tries < PROBING_TRIES; probes++) {
        bt_sample sample;
        BT_TRY(bt_knuth_probe_run(prober, &random, &sample, error));
        nodes += bt_magnitude_clipped(sample.nodes);
        tries += sample.effort;
    }
    self->tree_work = 1 + 100 * nodes / (double)probes;
    return BT_OK;
}

static bt_status estimate_tree(bt_cover_portfolio *self, bt_error *error)
{
    bt_problem problem = bt_cover_problem(self->index->cover);
    bt_state state;
    bt_knuth_probe prober = {.state = &state, .memory = self->sweep.memory->left};
    bt_status status = bt_state_open(&state, &problem, error);
    if (status == BT_OK)
        status = probe(self, &prober, error);
    bt_knuth_probe_close(&prober);
    bt_state_close(&state);
    return status;
}

/* Probes that die early make far too little of a tree, so the search's own work counts as an
 * estimate too. */
static bt_status find_share(bt_cover_portfolio *self, double *share, bt_error *error)
{
    double sweep = bt_sweep_expected_work(&self->sweep), work = (double)self->work;
    *share = sweep > LONG_SWEEP && self->sweep.ordered ? LEAST_SHARE : SMALL_SHARE;
    if (sweep > SHORT_SWEEP && work < PATIENCE)
        return BT_OK;
    if (self->tree_work == 0 && sweep >= 50 * work &&
        self->work > PROBING_WORK_PER_USE * uses_of(self))
        BT_TRY(estimate_tree(self, error));
    if (sweep <= SHORT_SWEEP && (sweep < 2 * self->tree_work || sweep < 50 * work))
        *share = LARGE_SHARE;
    else if (work >= PATIENCE && (self->tree_work > 1000 * work || sweep < 20 * work))
        *share = EVEN_SHARE;
    return BT_OK;
}

/* A sweep that does not fit is dropped. */
static bt_status judge_sweep(bt_cover_portfolio *self, bt_status status)
{
    if (status == BT_END)
        self->winner = BT_SWEEP_WINS;
    if (status != BT_OUT_OF_MEMORY)
        return status == BT_END ? BT_OK : status;
    if (self->sweep.diagram)
        bt_diagram_close(self->sweep.diagram);
    bt_sweep_close(&self->sweep);
    self->sweeps = false;
    return BT_OK;
}

static bt_status give_sweep_turn(bt_cover_portfolio *self, bt_error *error)
{
    for (;;) {
        double share;
        BT_TRY(find_share(self, &share, error));
        if ((double)self->sweep.work + bt_sweep_next_work(&self->sweep) >
            (double)(SWEEP_GRANT + GRANT_PER_USE * uses_of(self)) + share * (double)self->work)
            return BT_OK;
        self->exclusive = share >= EVEN_SHARE;
        self->progress.settings.threads = self->exclusive ? self->sweep.threads : 1;
        BT_TRY(bt_progress_poll(&self->progress, error));
        BT_TRY(bt_sweep_advance(&self->sweep, &self->progress, error));
    }
}

bt_status bt_cover_portfolio_sweep(bt_cover_portfolio *self, bt_progress_tracker *progress,
                                   bt_error *error)
{
    bt_status status = BT_OK;
    while (status == BT_OK && (status = bt_progress_poll(progress, error)) == BT_OK)
        status = bt_sweep_advance(&self->sweep, progress, error);
    return judge_sweep(self, status);
}

/* --- Restarts --- */

/* They run on one thread, and the longer they have failed, the likelier it is that there is no
 * solution. So they first get more work than the search, and in the end far less. */
static uint64_t restarts_allowance(const bt_cover_portfolio *self)
{
    uint64_t work = self->work / self->sweep.threads;
    return bt_min(work, 20000000) + bt_min(work, 2000000000) / 4 + work / 8;
}

static bt_status give_restarts_turn(bt_cover_portfolio *self, bt_error *error)
{
    if (!self->restarts_bytes) {
        size_t bytes = bt_decisions_bytes(self->index);
        if (!(self->restarts = bt_memory_budget_take(self->sweep.memory, bytes)))
            return BT_OK;
        self->restarts_bytes = bytes;
        BT_TRY(bt_cover_restarts_open(&self->restarted, self->index, error));
    }
    bt_status status = bt_cover_restarts_advance(&self->restarted, restarts_allowance(self), error);
    if (status == BT_END)
        self->winner = BT_RESTARTS_WIN;
    return status == BT_END ? BT_OK : status;
}

/* --- Turns --- */

static bt_status give_turns(bt_cover_portfolio *self, bt_error *error)
{
    if (self->restarts)
        BT_TRY(give_restarts_turn(self, error));
    if (self->sweeps && !self->winner)
        BT_TRY(judge_sweep(self, give_sweep_turn(self, error)));
    if (self->yields_to_enumeration && self->work > LEAST_BOUNDING_WORK && !self->winner) {
        BT_TRY(self->tree_work > 0 ? BT_OK : estimate_tree(self, error));
        self->winner = 2 * (double)self->work > self->tree_work ? BT_SEARCH_YIELDS : BT_NO_WINNER;
    }
    if (self->most_work && self->work > self->most_work && !self->winner)
        self->winner = BT_SEARCH_GIVES_UP;
    if (!self->winner)
        self->due = self->work + TURN + bt_min(self->work / 16, (size_t)100 * TURN);
    return BT_OK;
}

bt_status bt_cover_portfolio_poll(bt_cover_portfolio *self, uint64_t work, bt_error *error)
{
    if (atomic_fetch_add(&self->work, work) + work < self->due)
        return BT_OK;
    if ((self->exclusive ? pthread_mutex_lock : pthread_mutex_trylock)(&self->lock))
        return BT_OK;
    bt_status status =
        self->winner || self->failed || self->work < self->due ? BT_OK : give_turns(self, error);
    self->exclusive = false;
    self->failed |= status != BT_OK;
    if (status == BT_OK && self->winner)
        status = bt_fail(error, BT_CANCELLED, "another method has finished");
    pthread_mutex_unlock(&self->lock);
    return status;
}
