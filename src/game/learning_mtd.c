/* The MTD driver for learning_search.c. Two provers take turns, and share a table and a proof.
 *
 * The full search settles the value or the margin, and then shortens a win or lengthens a loss a
 * step at a time. The deepening asks for an end within ever more plies. It finds a quick end that
 * the full search would pass by, and it gets more of the work where play can go on for long. */
#include "game/learning_mtd.h"

#include "base/array.h"
#include "run/parallel_for.h"

#include <assert.h>
#include <pthread.h>

enum {
    WORK_PER_POLL = 512,
    WORK_ALONE = 8192,    /* a shorter search does not repay starting threads */
    MOST_WORK = 1 << 19,  /* for each thread, in one turn */
    BYTES_PER_WORK = 256, /* of the budget: a turn must not fill much of it */
    LEAST_MEMORY = 16 << 10,
    LONG_LINE = 256,
    PLIES_MAX = 1 << 24,
};

void bt_learning_mtd_close(bt_learning_mtd *search)
{
    for (size_t i = 0; i < search->search_count; i++)
        bt_learning_search_free(search->searches[i]);
    free((void *)search->searches);
    bt_memo_free(search->table);
    search->searches = NULL;
    search->search_count = 0;
    search->table = NULL;
}

size_t bt_learning_mtd_bytes(const bt_learning_mtd *search)
{
    return search->table ? bt_memo_bytes(search->table) : 0;
}

bt_game_shape bt_learning_mtd_shape(const bt_learning_mtd *search)
{
    if (search->deepest > LONG_LINE || 50 * search->repetitions > search->nodes)
        return BT_SHAPE_CYCLES;
    return search->repetitions ? BT_SHAPE_FEW_CYCLES : BT_SHAPE_TREE;
}

static unsigned thread_count(const bt_settings *settings)
{
    return (unsigned)bt_min(settings->threads, 1 + (settings->memory >> 20));
}

static bt_status allocate(bt_learning_mtd *self, bt_error *error)
{
    const bt_settings *settings = &self->progress->settings;
    size_t count = 1 + thread_count(settings);
    if (settings->memory < LEAST_MEMORY)
        return bt_fail_budget(error, LEAST_MEMORY);
    if (self->table && self->memory == settings->memory && self->search_count == count)
        return BT_OK;
    bt_learning_mtd_close(self);
    self->memory = settings->memory;
    if (!(self->searches = (bt_learning_search **)calloc(count, sizeof(bt_learning_search *))))
        return bt_fail_memory(error);
    self->search_count = count;
    self->table = bt_memo_new(self->memory / 4 * 3, thread_count(settings));
    return self->table ? BT_OK : bt_fail_memory(error);
}

bt_status bt_learning_mtd_begin(bt_learning_mtd *search, const bt_word *position, bool value_only,
                                bt_progress_tracker *progress, bt_error *error)
{
    search->progress = progress;
    search->position = position;
    search->value_only = value_only;
    search->proof = (bt_proof){.range = bt_rating_range_of(search->game)};
    search->full = (bt_prover){0};
    search->deepening = (bt_prover){.stopped = search->game->score};
    search->plies = 2;
    search->step = 1;
    search->answers = search->run = 0;
    search->nodes = search->repetitions = search->deepest = 0;
    return allocate(search, error);
}

/* --- Targets --- */

static bool is_proved(const bt_learning_mtd *self)
{
    bt_rating_range known = self->proof.range;
    if (self->value_only)
        return bt_rating_sign(known.low) == bt_rating_sign(known.high);
    if (self->game->score)
        return self->proof.moved && bt_rating_margin(known.low) == bt_rating_margin(known.high);
    return self->proof.moved && known.low == known.high;
}

static bool is_undecided(const bt_learning_mtd *self, bt_rating target)
{
    return self->proof.range.low - !self->proof.moved < target && target <= self->proof.range.high;
}

/* Goes on from the bound that has last moved, by steps that double while the answers are alike. */
static bt_rating margin_target(const bt_learning_mtd *self)
{
    int64_t least = bt_rating_margin(self->proof.range.low),
            most = bt_rating_margin(self->proof.range.high);
    int64_t step = (int64_t)bt_min((size_t)self->step, (size_t)(most - least + 1) / 2);
    return bt_rating_floor((int32_t)(self->reached ? least + step : most - step + (step > 0)));
}

static bt_rating_question full_question(const bt_learning_mtd *self)
{
    bt_rating_range known = self->proof.range;
    if (known.low <= 0 && known.high >= 0 && known.low < known.high)
        return (bt_rating_question){.target = known.high > 0, .is_open = true};
    if (self->game->score)
        return (bt_rating_question){.target = margin_target(self), .is_open = true};
    return (bt_rating_question){.target = known.low > 0 ? known.low + 1 : known.high};
}

/* Its target is 0 if no distance is left to ask about. */
static bt_rating_question deepening_question(bt_learning_mtd *self)
{
    for (; self->plies < PLIES_MAX; self->plies += 2 + self->plies / 4) {
        bt_rating win = BT_RATING_UNIT - self->plies;
        if (is_undecided(self, win) || is_undecided(self, 1 - win))
            return (bt_rating_question){.target = is_undecided(self, win) ? win : 1 - win};
    }
    return (bt_rating_question){0};
}

static bt_status start_search(bt_learning_mtd *self, size_t index, const bt_prover *prover,
                              bt_error *error)
{
    if (!self->searches[index] && !(self->searches[index] = bt_learning_search_new(self->game)))
        return bt_fail_memory(error);
    bt_learning_search_start(self->searches[index], &prover->question);
    return BT_OK;
}

/* Keeps the question under way, unless the other prover has answered it. */
static bt_status pose(bt_learning_mtd *self, bt_prover *prover, bt_error *error)
{
    bool full = prover == &self->full;
    if (prover->asking && is_undecided(self, prover->question.target))
        return BT_OK;
    bt_rating_question *asked = &prover->question;
    *asked = full ? full_question(self) : deepening_question(self);
    asked->table = self->table;
    asked->position = self->position;
    asked->memory = self->memory / 4 / self->search_count;
    prover->stopped = !full && !asked->target;
    prover->asking = true;
    if (full)
        self->helpers = 1;
    assert(prover->stopped || is_undecided(self, asked->target));
    return start_search(self, full, prover, error);
}

static bt_status take_answer(bt_learning_mtd *self, bt_prover *prover,
                             const bt_search_report *found, bt_error *error)
{
    bt_proof *proof = &self->proof;
    bool reached = found->bound >= prover->question.target;
    prover->asking = false;
    *(reached ? &proof->range.low : &proof->range.high) = found->bound;
    if (reached || !proof->moved)
        proof->move = found->move;
    proof->moved |= reached;
    if (prover == &self->full) {
        self->run = self->answers++ && reached == self->reached ? self->run + 1 : 0;
        self->step = self->run > 2 ? 2 * self->step : 1;
        self->reached = reached;
    }
    if (proof->range.low <= proof->range.high)
        return BT_OK;
    return bt_fail(
        error, BT_BAD_INPUT, "%s",
        self->game->hints.key
            ? "positions with equal keys have different values; if a script's field 'key' "
              "means something else, rename it"
            : "the game's moves differ from call to call");
}

/* --- Turns --- */

typedef struct turn {
    bt_learning_mtd *mtd;
    bt_prover *prover;
    uint64_t until;
    pthread_mutex_t lock; /* guards the rest, the prover's work and the search's statistics */
    bool answered;
    bt_search_report found;
} turn;

/* Says whether the turn goes on. */
static bool note_report(turn *self, size_t index, bt_status status, const bt_search_report *report)
{
    bt_learning_mtd *mtd = self->mtd;
    mtd->progress->done += report->nodes;
    pthread_mutex_lock(&self->lock);
    self->prover->work += report->work + 1;
    if (index) {
        mtd->nodes += report->nodes;
        mtd->repetitions += report->repetitions;
        mtd->deepest = bt_max(mtd->deepest, report->deepest);
    }
    if (status == BT_END && index == 1 && !mtd->proof.moved)
        mtd->proof.move = report->move;
    if (status == BT_OK && !self->answered)
        self->found = *report;
    self->answered |= status == BT_OK;
    bool goes_on = !self->answered && self->prover->work < self->until;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

/* `worker` is NULL on the calling thread. */
static bt_status run_search(void *context, uint64_t thread, const bt_worker *worker,
                            bt_error *error)
{
    turn *self = context;
    size_t index = (self->prover == &self->mtd->full) + (size_t)thread;
    for (bool goes_on = true; goes_on;) {
        bt_search_report report;
        bt_status status =
            bt_learning_search_advance(self->mtd->searches[index], WORK_PER_POLL, &report, error);
        goes_on = note_report(self, index, status, &report);
        BT_TRY(status == BT_END ? BT_OK : status);
        BT_TRY(!worker                     ? bt_progress_poll(self->mtd->progress, error)
               : bt_worker_stopped(worker) ? BT_CANCELLED
                                           : BT_OK);
    }
    return BT_OK;
}

static bt_status run_together(turn *taken, bt_error *error)
{
    bt_learning_mtd *self = taken->mtd;
    if (self->helpers == 1)
        memset((void *)self->claims, 0, sizeof self->claims);
    self->full.question.claims = self->claims;
    for (; self->helpers + 1 < self->search_count; self->helpers++)
        BT_TRY(start_search(self, self->helpers + 1, &self->full, error));
    return bt_parallel_for(self->progress, self->helpers, run_search, taken, error);
}

/* Until the prover's work reaches `until`. One that runs out of memory leaves the rest to go on. */
static bt_status take_turn(bt_learning_mtd *self, bt_prover *prover, uint64_t until,
                           bt_error *error)
{
    while (!prover->stopped && prover->work < until && !is_proved(self)) {
        bool together = prover == &self->full && self->search_count > 2 && prover->asking &&
                        until - prover->work > WORK_ALONE / 8;
        turn taken = {.mtd = self,
                      .prover = prover,
                      .until = prover->asking ? until : bt_min(until, prover->work + WORK_ALONE),
                      .lock = PTHREAD_MUTEX_INITIALIZER};
        bt_status status = pose(self, prover, error);
        if (status == BT_OK && !prover->stopped)
            status = together ? run_together(&taken, error) : run_search(&taken, 0, NULL, error);
        pthread_mutex_destroy(&taken.lock);
        BT_TRY(bt_game_fault(self->game, error));
        prover->stopped |= status == BT_OUT_OF_MEMORY;
        BT_TRY(status == BT_OUT_OF_MEMORY && prover != &self->full ? BT_OK : status);
        if (taken.answered)
            BT_TRY(take_answer(self, prover, &taken.found, error));
    }
    return BT_OK;
}

bt_status bt_learning_mtd_advance(bt_learning_mtd *search, uint64_t *work, bt_error *error)
{
    static const uint64_t DEEPENING_SHARES[] = {
        [BT_SHAPE_TREE] = 32, [BT_SHAPE_FEW_CYCLES] = 8, [BT_SHAPE_CYCLES] = 1};
    assert(!search->full.stopped);
    size_t threads = search->search_count - 1;
    uint64_t before = search->full.work;
    uint64_t length = WORK_PER_POLL + bt_min(bt_min(before / 8, MOST_WORK * threads),
                                             search->memory / BYTES_PER_WORK);
    BT_TRY(take_turn(search, &search->full, before + length, error));
    *work += search->full.work - before;
    uint64_t share = search->full.work / DEEPENING_SHARES[bt_learning_mtd_shape(search)] / threads;
    if (share > search->deepening.work + WORK_PER_POLL)
        BT_TRY(take_turn(search, &search->deepening, share, error));
    return is_proved(search) ? BT_OK : BT_END;
}
