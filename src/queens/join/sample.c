/*
 * Stratified sampling by the join's sets of columns. One count finds what each
 * set is worth. A draw's rank picks a set in proportion to that, and
 * queens/join/pair_sampler picks one of the set's solutions.
 *
 * On an empty board, the weights of the solutions that the sets hold of any one
 * class add up to the size of the class. So a random symmetry then makes every
 * solution equally likely. Transposition is not folded, since its weights differ
 * within a set.
 */
#include "queens/join/sample.h"

#include "base/array.h"
#include "base/hash.h"
#include "queens/congruence.h"
#include "queens/join/pair_sampler.h"
#include "queens/symmetry.h"
#include "run/job.h"

#include <assert.h>
#include <stdlib.h>

/* The two lists of a set that is longer than the mean, with their room to grow. */
enum { BYTES_PER_MEAN_HALF = 256 };

/* The draws from `first` to that of the next stratum lie in one set. */
typedef struct stratum {
    uint64_t set;
    size_t first;
} stratum;

typedef struct join_sampler {
    bt_join *join;
    const bt_queens *board;
    uint64_t seed;
    bt_settings settings;
    uint64_t *worths; /* by set */
    bt_count *total, *passed;

    /* Of one batch. */
    bt_draw *draws;
    stratum *strata;
    size_t stratum_count, stratum_capacity;
    _Atomic size_t taken;
} join_sampler;

/* --- The count --- */

static bt_status note_worth(void *context, uint64_t unit, const bt_count *result, double seconds,
                            bt_error *error)
{
    (void)seconds;
    join_sampler *self = context;
    uint64_t more, *worth = &self->worths[bt_join_first_set(self->join, unit)];
    return bt_count_to_u64(result, &more) && !__builtin_add_overflow(*worth, more, worth)
               ? BT_OK
               : bt_plan_fail_overflow(error);
}

static bt_status weigh_sets(join_sampler *self, bt_error *error)
{
    bt_join *join = self->join;
    size_t bytes = bt_min((join->plan.sets + 1) * sizeof *self->worths, SIZE_MAX / 2);
    size_t memory = bt_settings_memory(&self->settings);
    if (bytes > memory / 2)
        return bt_fail_budget(error, 2 * bytes);
    if (!(self->worths = calloc(1, bytes)) || !(self->total = bt_count_new()) ||
        !(self->passed = bt_count_new()))
        return bt_fail_memory(error);
    self->settings.memory = bt_max(memory - bytes, bt_min(memory, BT_CPU_WORKER_LEAST_MEMORY));
    bt_plan_fold_mirrors_only(&join->plan);
    bt_join_cut(join, UINT64_MAX);
    assert(join->batch == 1);
    bt_job job = bt_join_job(join);
    BT_TRY(bt_job_run(&job, &(bt_dispatch){.context = self, .done = note_worth}, &self->settings,
                      self->total, error));
    BT_TRY(bt_queens_check_congruence(self->board, self->total, &self->settings, error));
    return bt_count_clipped(self->total) ? BT_OK : BT_END;
}

/* --- One batch --- */

static bt_status find_strata(join_sampler *self, const bt_draw_batch *batch, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->strata, self->stratum_capacity, batch->count + 1, error));
    self->stratum_count = 0;
    bt_count_set(self->passed, 0);
    for (size_t set = 0, draw = 0; draw < batch->count; set++) {
        assert(set < self->join->plan.sets);
        stratum next = {.set = set, .first = draw};
        BT_TRY(bt_count_add_u64(self->passed, self->worths[set], error));
        while (draw < batch->count && bt_count_compare(&batch->draws[draw].rank, self->passed) < 0)
            draw++;
        if (draw > next.first)
            self->strata[self->stratum_count++] = next;
    }
    self->strata[self->stratum_count] = (stratum){.first = batch->count};
    return BT_OK;
}

/* Each draw has a random stream of its own, apart from that of its rank. */
static bt_status fill_draw(const join_sampler *self, const bt_pair_sampler *pairs, bt_draw *draw,
                           bt_error *error)
{
    int size = self->board->size;
    bt_choice columns[BT_MASK_SIZE];
    bt_random random = {bt_hash_word(bt_hash_word(bt_hash_word(self->seed)) + draw->number)};
    BT_TRY(bt_pair_sampler_draw(pairs, &random, columns));
    BT_TRY(BT_RESERVE(draw->solution.items, draw->solution.capacity, (size_t)size, error));
    int symmetry = self->join->plan.uses_symmetry ? bt_random_below(&random, BT_SYMMETRIES) : 0;
    for (int row = 0; row < size; row++) {
        bt_square image = bt_square_image((bt_square){row, (int)columns[row] - 1}, symmetry, size);
        draw->solution.items[image.row] = image.column + 1;
    }
    draw->solution.length = (size_t)size;
    return bt_queens_confirm(self->board, draw->solution.items, NULL, error);
}

static bt_status fill_stratum(const join_sampler *self, const stratum *own, bt_pair_sampler *pairs,
                              bt_error *error)
{
    bt_set set = bt_plan_set(&self->join->plan, own->set);
    BT_TRY(bt_pair_sampler_list(pairs, &set, error));
    for (size_t i = own->first; i < own[1].first; i++)
        BT_TRY(bt_stop_requested(pairs->stop) ? BT_CANCELLED
                                              : fill_draw(self, pairs, &self->draws[i], error));
    return BT_OK;
}

static bt_status fill_strata(void *context, const bt_worker *worker, bt_error *error)
{
    join_sampler *self = context;
    bt_pair_sampler pairs = {.stop = worker->stop, .memory = worker->memory};
    bt_status status = BT_OK;
    for (size_t at; status == BT_OK && (at = self->taken++) < self->stratum_count;)
        status = fill_stratum(self, &self->strata[at], &pairs, error);
    bt_pair_sampler_close(&pairs);
    return status;
}

static double share_done(void *context, uint64_t done)
{
    (void)done;
    const join_sampler *self = context;
    return (double)bt_min(self->taken, self->stratum_count) / (double)self->stratum_count;
}

static size_t batch_memory(const join_sampler *self)
{
    return self->settings.memory / 8;
}

static bt_status fill(void *context, bt_draw_batch *batch, bt_error *error)
{
    join_sampler *self = context;
    BT_TRY(bt_draw_batch_rank(batch, self->total, self->seed, error));
    BT_TRY(find_strata(self, batch, error));
    self->draws = batch->draws;
    self->taken = 0;
    bt_progress_tracker progress;
    bt_progress_start_with(&progress, self->settings);
    progress.find_share = share_done;
    progress.context = self;
    bt_pool_work work = {.main = fill_strata,
                         .context = self,
                         .most_workers = self->stratum_count,
                         .least_memory = bt_min(BYTES_PER_MEAN_HALF * (size_t)self->join->length,
                                                self->settings.memory - batch_memory(self)),
                         .held_memory = batch_memory(self)};
    return bt_pool_run(&work, &progress, error);
}

bt_status bt_join_sample(bt_join *join, const bt_queens *board, const bt_sample_request *request,
                         const bt_settings *settings, bt_error *error)
{
    join_sampler self = {
        .join = join, .board = board, .seed = request->seed, .settings = *settings};
    bt_status status = weigh_sets(&self, error);
    bt_sampler sampler = {.context = &self,
                          .fill = fill,
                          .draw_bytes = BT_MASK_SIZE * sizeof(bt_choice) + 2 * sizeof(stratum),
                          .memory = batch_memory(&self),
                          .shrinks = true};
    if (status == BT_OK)
        status = bt_sampler_run(&sampler, request->samples, settings, request->visit,
                                request->context, error);
    free(self.worths);
    free(self.strata);
    bt_count_free(self.total);
    bt_count_free(self.passed);
    return status;
}
